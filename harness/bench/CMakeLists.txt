target_sources(slicecheck-worker PRIVATE repeater.cpp stage.cpp)
target_sources(slicecheck-harness PRIVATE contest.cpp timings.cpp)
configure_file(workloads.jsonl ${PROJECT_BINARY_DIR}/lib/slicecheck/workloads.jsonl COPYONLY)
install(FILES workloads.jsonl DESTINATION lib/slicecheck)
