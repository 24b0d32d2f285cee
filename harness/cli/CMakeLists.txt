target_sources(slicecheck PRIVATE
  bench.cpp case_stream.cpp check.cpp diff.cpp explain.cpp import.cpp install.cpp list_backends.cpp main.cpp model.cpp
  offline.cpp options.cpp record.cpp start_workers.cpp)
