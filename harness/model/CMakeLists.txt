target_sources(slicecheck-worker PRIVATE signature.cpp)
target_sources(slicecheck-harness PRIVATE features.cpp finding.cpp phrases.cpp)
