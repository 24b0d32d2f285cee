target_sources(slicecheck-harness PRIVATE explain.cpp picture.cpp rules.cpp spellings.cpp)
