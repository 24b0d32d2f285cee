target_sources(slicecheck-worker PRIVATE
  abi_call.cpp answer.cpp arena.cpp brief.cpp input_data.cpp judge.cpp traits.cpp trial.cpp)
