target_sources(slicecheck-harness PRIVATE assessment.cpp baseline_file.cpp built_in_waivers.cpp gate.cpp)
