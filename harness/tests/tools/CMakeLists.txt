include(program_test.cmake)

target_sources(harness-tests PRIVATE explain_test.cpp)

slicecheck_add_program_test("Ascend operator projects are built and fuzzed" operator_test.py)

# The program builds the example operators. These targets only give the linter their flags.
set(examples ${PROJECT_SOURCE_DIR}/harness/examples/ascend_ops)
file(CONFIGURE OUTPUT splat_tiling.h CONTENT "struct DefaultTilingData { unsigned short share; long elements; };")
foreach(side host kernel)
  file(GLOB sources ${examples}/*/op_${side}/*.cpp)
  add_library(example-op-${side} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(example-op-${side} PRIVATE slicecheck-ascend-host)
endforeach()
target_compile_definitions(example-op-kernel PRIVATE __NPU_ARCH__=2201 DTYPE_X=float DTYPE_Y=float)
target_compile_options(example-op-kernel PRIVATE -include ${CMAKE_CURRENT_BINARY_DIR}/splat_tiling.h)

if(NOT SLICECHECK_SANITIZE)
  slicecheck_add_program_test("record stores a backend's own answers, and cases are drawn near given ones" record_test.py)
  slicecheck_add_program_test("wrong assignments, gradients and chains are traced, shrunk and reproduced" operations_test.py)
  slicecheck_add_program_test("findings have stacks, and a case can be debugged in one process" debugging_test.py)
  slicecheck_add_program_test("exact sizes, huge offsets and stray reads are found" search_test.py)
  set_property(TEST "findings have stacks, and a case can be debugged in one process"
    "exact sizes, huge offsets and stray reads are found" APPEND PROPERTY
    ENVIRONMENT CC=${CMAKE_C_COMPILER} "INCLUDES=$<JOIN:$<TARGET_PROPERTY:dlpack::dlpack,INTERFACE_INCLUDE_DIRECTORIES>,:>")
  slicecheck_add_program_test("a slow backend gets usual cases first, batches, and few repeats" budget_test.py)
  slicecheck_add_program_test("exported cases come back from a device and are judged" devices_test.py)
  slicecheck_add_program_test("import finds the slices of ONNX models" models_test.py)
  slicecheck_add_program_test("import finds the slices of TFLite models" tflite_test.py)
  slicecheck_add_program_test("import finds the slices of real models" real_models_test.py)
endif()
