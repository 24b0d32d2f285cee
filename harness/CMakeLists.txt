add_library(slicecheck-interface INTERFACE)
slicecheck_expose_folder(slicecheck-interface harness INTERFACE)
target_include_directories(slicecheck-interface INTERFACE include)
target_compile_definitions(slicecheck-interface INTERFACE SLICECHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(slicecheck-interface INTERFACE dlpack::dlpack)

# The generator's core links nothing but the reference, which needs only the standard library.
add_library(slicecheck-generate STATIC
  generate/admit.cpp generate/complexity.cpp generate/edit.cpp generate/enumeration.cpp generate/fill_value.cpp generate/generator.cpp
  generate/geometry.cpp generate/item_speller.cpp generate/mutate.cpp generate/neighbourhood.cpp
  generate/shrink.cpp generate/sibling.cpp
  generate/sides.cpp generate/small_scope.cpp generate/speller.cpp generate/sweep.cpp generate/translate.cpp)
slicecheck_expose_folder(slicecheck-generate harness PUBLIC)
target_link_libraries(slicecheck-generate PUBLIC slicecheck-reference)

# What a worker needs, and what only the harness does.
add_library(slicecheck-worker STATIC
    bench/repeater.cpp bench/stage.cpp
  cases/from_json.cpp cases/index_text.cpp cases/json_field.cpp cases/names.cpp cases/to_json.cpp
  judge/abi_call.cpp judge/answer.cpp judge/arena.cpp judge/input_data.cpp judge/judge.cpp judge/traits.cpp judge/trial.cpp
  record/recorder.cpp
  run/nursery.cpp run/posix.cpp run/protocol.cpp run/serve.cpp)
target_link_libraries(slicecheck-worker PUBLIC slicecheck-generate slicecheck-interface fmt::fmt nlohmann_json::nlohmann_json)
add_library(slicecheck-harness STATIC
    bench/contest.cpp bench/timings.cpp
  cases/reader.cpp
  report/bench_chart.cpp report/bench_report.cpp
  report/coverage.cpp report/files.cpp report/finding_text.cpp report/json_report.cpp report/model_report.cpp
  report/text_report.cpp
  run/interrupt.cpp run/library.cpp run/runner.cpp run/source.cpp run/worker.cpp
  triage/features.cpp triage/finding.cpp triage/hangs.cpp triage/history.cpp triage/investigator.cpp triage/merging.cpp
  triage/population.cpp triage/prober.cpp triage/triage.cpp triage/waivers.cpp)
target_link_libraries(slicecheck-harness PUBLIC slicecheck-worker rapidcheck Threads::Threads ${CMAKE_DL_LIBS})
find_program(SLICECHECK_PYTHON python3 DOC "The interpreter for Python backends where the one on PATH has no NumPy")
set_source_files_properties(run/library.cpp PROPERTIES COMPILE_DEFINITIONS SLICECHECK_PYTHON="${SLICECHECK_PYTHON}")

add_executable(slicecheck 
  cli/bench.cpp cli/check.cpp cli/collector.cpp cli/list_backends.cpp cli/main.cpp cli/model.cpp cli/options.cpp
  cli/start_workers.cpp
  cli/case_stream.cpp cli/explain.cpp cli/import.cpp cli/offline.cpp cli/record.cpp)
set_target_properties(slicecheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(slicecheck PRIVATE slicecheck-harness CLI11::CLI11)
install(TARGETS slicecheck RUNTIME DESTINATION bin)
install(DIRECTORY include/ DESTINATION include)
configure_file(bench/workloads.jsonl ${PROJECT_BINARY_DIR}/lib/slicecheck/workloads.jsonl COPYONLY)
install(FILES bench/workloads.jsonl DESTINATION lib/slicecheck)


slicecheck_add_backend(reference slicecheck-reference)
add_library(slicecheck-planning STATIC backends/planning.cpp)
target_link_libraries(slicecheck-planning PUBLIC slicecheck-interface slicecheck-impl)
slicecheck_add_backend(simd slicecheck-planning hwy::hwy_contrib Threads::Threads)
slicecheck_add_backend(ascend-sim slicecheck-planning slicecheck-ascend)
slicecheck_add_backend(cann slicecheck-planning fmt::fmt ${CMAKE_DL_LIBS})
target_sources(backend-cann PRIVATE backends/cann/libraries.cpp backends/cann/session.cpp)
slicecheck_add_backend(systems slicecheck-impl hwy::hwy_contrib Threads::Threads)
add_subdirectory(backends/systems)
add_subdirectory(backends/python)
target_sources(slicecheck-worker PRIVATE judge/brief.cpp)
target_sources(slicecheck-harness PRIVATE run/runtimes.cpp triage/reproducers.cpp)
target_sources(slicecheck PRIVATE cli/install.cpp)
add_subdirectory(convert)
add_subdirectory(explain)
add_subdirectory(property)
if(SLICECHECK_PEERS)
  find_package(Eigen3 REQUIRED)
  find_package(Torch REQUIRED)
  slicecheck_add_backend(eigen Eigen3::Eigen)
    slicecheck_add_backend(libtorch torch)
  slicecheck_add_backend(libtorch-timed torch)
  # Our kernels and libtorch's pick their instruction set at run time. Eigen's is fixed when it is compiled.
  slicecheck_add_backend(eigen-timed Eigen3::Eigen Threads::Threads)
  target_compile_options(backend-eigen-timed PRIVATE -O3 -march=native)

endif()

if(SLICECHECK_TESTS)
  add_subdirectory(faults)
  add_subdirectory(tests)
endif()
