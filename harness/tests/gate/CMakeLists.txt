include(../tools/program_test.cmake)

slicecheck_add_tests(gate-tests SOURCES gate_test.cpp LIBRARIES slicecheck-harness)
slicecheck_add_program_test("a baseline waives known faults and no others" baseline_test.py)
slicecheck_add_program_test("merged shards equal the single run, and reports can be compared" shards_test.py)
slicecheck_add_program_test("the examples of --help are commands that exist" help_test.py)
slicecheck_add_program_test("the table of dialects side by side is right" side_by_side_test.py)
set(tests "a baseline waives known faults and no others" "merged shards equal the single run, and reports can be compared")
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT "PLANTED=$<TARGET_FILE:planted-faults>"
  "SANITIZED=$<$<BOOL:${SLICECHECK_SANITIZE}>:1>")

add_library(example-format-1 MODULE ../../examples/onnx_slice.c)
target_include_directories(example-format-1 PRIVATE format-1)
target_link_libraries(example-format-1 PRIVATE dlpack::dlpack)
slicecheck_add_program_test("files and plug-ins of format 1 still work" format_1_test.py)
set_property(TEST "files and plug-ins of format 1 still work" APPEND PROPERTY ENVIRONMENT
  "PLANTED=$<TARGET_FILE:planted-faults>" "OLD_PLUGIN=$<TARGET_FILE:example-format-1>")

if(NOT SLICECHECK_SANITIZE)
  slicecheck_add_program_test("what was not judged is not a pass" incomplete_test.py)
  slicecheck_add_program_test("no waiver and no diff hides a new fault" hiding_test.py)
  slicecheck_add_program_test("a kernel with ten faults shows each" many_faults_test.py)
  slicecheck_add_program_test("what a finding says is so, and declared limits hold" true_text_test.py)
  add_test(NAME "a new user's gate fails, is waived, fails on a second fault, and reports the fix"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/walk_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER})
endif()
