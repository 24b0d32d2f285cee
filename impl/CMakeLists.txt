add_library(slicecheck-impl STATIC
  plan.cpp
  cpu/contiguous.cpp cpu/job.cpp cpu/moves.cpp cpu/run.cpp cpu/shuffle.cpp cpu/shuffle_table.cpp cpu/steps.cpp
  cpu/transpose.cpp cpu/walk.cpp
  front/acl.cpp front/axes.cpp front/builder.cpp front/cldnn.cpp front/fill.cpp front/masked.cpp 
  front/subscripts.cpp)
slicecheck_expose_folder(slicecheck-impl impl PUBLIC)
target_include_directories(slicecheck-impl PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# Highway's headers and our choice of its targets reach this project's code, and not an installed copy's users.
target_link_libraries(slicecheck-impl PUBLIC dlpack::dlpack PRIVATE hwy::hwy INTERFACE $<BUILD_INTERFACE:hwy::hwy>)
# These add nothing that the kernels use to AVX3_DL and to NEON, and each costs seconds to compile. SVE has no test.
target_compile_definitions(slicecheck-impl PUBLIC
  "$<BUILD_INTERFACE:HWY_DISABLED_TARGETS=(HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_NEON_BF16|HWY_ALL_SVE)>")

add_subdirectory(api)
add_subdirectory(systems)
if(SLICECHECK_HARNESS)
  add_subdirectory(ascend)
endif()

if(SLICECHECK_TESTS)
  slicecheck_add_tests(impl-tests SOURCES tests/kernels_test.cpp tests/plan_test.cpp tests/walks_test.cpp
    LIBRARIES slicecheck-impl hwy::hwy_contrib Threads::Threads)
endif()
