target_sources(slicecheck-worker PRIVATE recorder.cpp)
