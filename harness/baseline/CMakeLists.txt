target_sources(slicecheck-harness PRIVATE baseline_file.cpp gate.cpp phrases.cpp survey.cpp)
