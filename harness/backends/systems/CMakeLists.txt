target_sources(backend-systems PRIVATE acl.cpp cann_fill.cpp cann_slice.cpp cldnn.cpp infinitensor.cpp)

if(SLICECHECK_TESTS)
  slicecheck_add_tests(systems-backend-tests
    SOURCES ../../tests/program.cpp ../../tests/systems_test.cpp LIBRARIES slicecheck-harness)
  add_dependencies(systems-backend-tests slicecheck)
  target_compile_definitions(systems-backend-tests PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
endif()
