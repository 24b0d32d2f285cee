slicecheck_add_tests(api-tests SOURCES huge_test.cpp prepared_test.cpp rejections_test.cpp results_test.cpp
  threads_test.cpp writing_test.cpp LIBRARIES slicecheck::kernels Threads::Threads)

# The sanitizers have their own malloc, and a consumer would need their runtime.
if(SLICECHECK_SANITIZE)
  return()
endif()
slicecheck_add_tests(api-allocation-tests SOURCES allocation_test.cpp LIBRARIES slicecheck::kernels)

set(tools ${CMAKE_COMMAND} ${CMAKE_GENERATOR} ${CMAKE_MAKE_PROGRAM} ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER})
add_test(NAME "separate C and C++ projects build the examples of docs/kernels.md against the installed library"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumer_test.sh ${tools} ${PROJECT_BINARY_DIR})
set(alone_test "the library builds and installs with only Highway and DLPack")
add_test(NAME ${alone_test} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumer_test.sh ${tools} ${hwy_DIR} ${dlpack_DIR})
set_tests_properties(${alone_test} PROPERTIES LABELS rebuilds TIMEOUT 900)
