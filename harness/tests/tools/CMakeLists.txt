include(program_test.cmake)

target_sources(harness-tests PRIVATE explain_test.cpp)

if(NOT SLICECHECK_SANITIZE)
  slicecheck_add_program_test("record stores a backend's own answers, and cases are drawn near given ones" record_test.py)
  slicecheck_add_program_test("exported cases come back from a device and are judged" devices_test.py)
  slicecheck_add_program_test("import finds the slices of ONNX models" models_test.py)
  slicecheck_add_program_test("import finds the slices of real models" real_models_test.py)
endif()
# The pages' commands are for the launcher's own build.
if(PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build/release")
  set(name "the commands of docs/tools.md work as they are written")
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/../page_test.sh ${PROJECT_SOURCE_DIR} docs/tools.md)
  cmake_path(GET SLICECHECK_PYTHON PARENT_PATH python_folder)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${python_folder})
endif()
