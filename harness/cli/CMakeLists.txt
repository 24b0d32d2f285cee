target_sources(slicecheck PRIVATE
  baselining.cpp bench.cpp case_stream.cpp check.cpp collector.cpp dealing.cpp diff.cpp explain.cpp import.cpp install.cpp
  list_backends.cpp main.cpp model.cpp offline.cpp options.cpp record.cpp start_workers.cpp)
