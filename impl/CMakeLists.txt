add_library(slicecheck-impl STATIC
  plan.cpp
  cpu/contiguous.cpp cpu/job.cpp cpu/moves.cpp cpu/run.cpp cpu/shuffle.cpp cpu/shuffle_table.cpp cpu/steps.cpp
  cpu/transpose.cpp cpu/walk.cpp
  front/acl.cpp front/axes.cpp front/builder.cpp front/cldnn.cpp front/fill.cpp front/masked.cpp front/scalar.cpp
  front/subscripts.cpp)
slicecheck_expose_folder(slicecheck-impl impl PUBLIC)
target_link_libraries(slicecheck-impl PUBLIC hwy::hwy hwy::hwy_contrib Threads::Threads)
# These targets add nothing that the kernels use to AVX3_DL, and each costs seconds to compile.
target_compile_definitions(slicecheck-impl PUBLIC "HWY_DISABLED_TARGETS=(HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")

add_subdirectory(ascend)

if(SLICECHECK_TESTS)
  slicecheck_add_tests(impl-tests SOURCES tests/kernels_test.cpp tests/plan_test.cpp LIBRARIES slicecheck-impl)
endif()
