target_sources(harness-tests PRIVATE forms_test.cpp grid_test.cpp safety_test.cpp)
set_source_files_properties(forms_test.cpp TARGET_DIRECTORY harness-tests
  PROPERTIES COMPILE_DEFINITIONS PINNED_PYTHON="${SLICECHECK_PYTHON}")

if(PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build/release")
  add_test(NAME "the commands of docs/reports.md work as they are written"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/../page_test.sh ${PROJECT_SOURCE_DIR} docs/reports.md)
endif()
