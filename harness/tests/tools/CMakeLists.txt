include(program_test.cmake)

target_sources(harness-tests PRIVATE explain_test.cpp)

if(NOT SLICECHECK_SANITIZE)
  slicecheck_add_program_test("record stores a backend's own answers, and cases are drawn near given ones" record_test.py)
  slicecheck_add_program_test("exported cases come back from a device and are judged" devices_test.py)
  slicecheck_add_program_test("import finds the slices of ONNX models" models_test.py)
  slicecheck_add_program_test("import finds the slices of real models" real_models_test.py)
endif()
