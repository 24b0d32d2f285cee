target_sources(slicecheck-harness PRIVATE merge.cpp shard_state.cpp)
