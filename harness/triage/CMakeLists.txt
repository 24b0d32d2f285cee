target_sources(slicecheck-harness PRIVATE
  features.cpp finding.cpp hangs.cpp history.cpp investigator.cpp merging.cpp population.cpp prober.cpp reproducers.cpp
  triage.cpp unstated_limits.cpp waivers.cpp)
