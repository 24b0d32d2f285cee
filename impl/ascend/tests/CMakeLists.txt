slicecheck_add_tests(ascend-tests
  SOURCES cost_test.cpp kernels_test.cpp plans.cpp sync_test.cpp
  LIBRARIES slicecheck-ascend)
target_compile_definitions(ascend-tests PRIVATE KERNELS_DIR="${PROJECT_SOURCE_DIR}/impl/ascend/kernels" __NPU_ARCH__=2201)

foreach(arch 2201 3510)
  slicecheck_add_tests(ascend-sim-tests-${arch}
    SOURCES calls_test.cpp cores_test.cpp reg_test.cpp rules_test.cpp simt_test.cpp
    LIBRARIES slicecheck-ascend-sim)
  slicecheck_expose_folder(ascend-sim-tests-${arch} impl PRIVATE)
  target_compile_definitions(ascend-sim-tests-${arch} PRIVATE __NPU_ARCH__=${arch})
endforeach()

if(NOT SLICECHECK_SANITIZE)
  add_test(NAME "a call that the chip lacks does not compile"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile_test.sh ${CMAKE_CXX_COMPILER} ${CMAKE_CURRENT_SOURCE_DIR}/../sim/include)
  add_test(NAME "the device option builds the kernels with a stand-in for the vendor's compiler"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/device_build_test.sh ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${CMAKE_CXX_COMPILER}
      -G ${CMAKE_GENERATOR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
      "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}")
endif()
