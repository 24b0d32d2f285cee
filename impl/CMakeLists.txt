add_library(slicecheck-impl STATIC
  overlap.cpp plan.cpp
  cpu/job.cpp cpu/kernels.cpp cpu/overlapping.cpp cpu/permute_table.cpp cpu/prepared.cpp cpu/run.cpp cpu/scatter_table.cpp
  cpu/schedule.cpp cpu/shuffle_table.cpp cpu/walk.cpp
  front/acl.cpp front/assign.cpp front/axes.cpp front/builder.cpp front/cldnn.cpp front/fill.cpp front/masked.cpp
  front/stablehlo.cpp front/subscripts.cpp)
slicecheck_expose_folder(slicecheck-impl impl PUBLIC)
target_include_directories(slicecheck-impl PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# Highway's headers and our choice of its targets reach this project's code, and not an installed copy's users.
target_link_libraries(slicecheck-impl PUBLIC dlpack::dlpack PRIVATE hwy::hwy INTERFACE $<BUILD_INTERFACE:hwy::hwy>)
# Each target costs seconds to compile. SSE4, NEON's extensions and the later forms of AVX-512 add little that the
# kernels use, and SVE has no test. The sanitizers make a target much dearer, and get only SSE2 and AVX2.
set(unused "HWY_SSE4|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_NEON|HWY_NEON_BF16|HWY_ALL_SVE")
if(SLICECHECK_SANITIZE)
  string(APPEND unused "|HWY_AVX3|HWY_AVX3_DL|HWY_SSSE3")
endif()
target_compile_definitions(slicecheck-impl PUBLIC "$<BUILD_INTERFACE:HWY_DISABLED_TARGETS=(${unused})>")

add_subdirectory(api)
add_subdirectory(systems)
add_subdirectory(cuda)
if(SLICECHECK_HARNESS)
  add_subdirectory(ascend)
endif()

if(SLICECHECK_TESTS)
  slicecheck_add_tests(impl-tests SOURCES tests/assign_test.cpp tests/kernels_test.cpp tests/pages_test.cpp
    tests/plan_test.cpp tests/walks_test.cpp LIBRARIES slicecheck-impl hwy::hwy_contrib Threads::Threads)
endif()
