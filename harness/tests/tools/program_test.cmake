# A Python file of tests that run the program through run_program.py.
function(slicecheck_add_program_test name file)
  add_test(NAME ${name} COMMAND ${SLICECHECK_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT "SLICECHECK=$<TARGET_FILE:slicecheck>;PYTHONPATH=${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
endfunction()
