target_sources(slicecheck-harness PRIVATE
  baseline_update.cpp campaign.cpp changes.cpp collector.cpp dealing.cpp examiner.cpp merge.cpp pins.cpp shard_state.cpp
  subject.cpp support.cpp survey.cpp)
