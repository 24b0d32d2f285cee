target_sources(slicecheck-worker PRIVATE nursery.cpp posix.cpp protocol.cpp serve.cpp)
target_sources(slicecheck-harness PRIVATE batch_runner.cpp interrupt.cpp library.cpp runner.cpp runtimes.cpp source.cpp worker.cpp)
