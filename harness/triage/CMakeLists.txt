target_sources(slicecheck-harness PRIVATE
  conditions.cpp fault.cpp history.cpp investigator.cpp prober.cpp reproducers.cpp triage.cpp)
