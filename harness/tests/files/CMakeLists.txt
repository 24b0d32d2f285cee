include(../tools/program_test.cmake)

# libFuzzer needs clang, so fuzz/run.sh builds its targets. This only shows them to clang-tidy.
add_library(fuzz-targets OBJECT EXCLUDE_FROM_ALL fuzz/case_file.cpp fuzz/index_text.cpp)
target_link_libraries(fuzz-targets PRIVATE slicecheck-worker)

# The sanitizers reserve more memory than any cap allows.
if(SLICECHECK_SANITIZE)
  return()
endif()

slicecheck_add_program_test("import reads CANN's tables as users save them" tables_test.py)
slicecheck_add_program_test("input past a limit is refused under a cap on memory" limits_test.py)

set(name "replay's memory is flat from 100,000 cases to 1,000,000")
add_test(NAME ${name}
  COMMAND ${SLICECHECK_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/replay_scale.py $<TARGET_FILE:slicecheck> 100000 1000000)
set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 1200)

if(PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build/release")
  foreach(target case_file index_text table_cells)
    set(name "libFuzzer finds nothing in ${target}")
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run.sh ${target} 60)
    set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 1200)
  endforeach()
endif()
