# The simulator needs only the standard library, so that users can link it with one flag.
add_library(slicecheck-ascend-sim STATIC
  sim/buffers.cpp sim/copy_calls.cpp sim/cores.cpp sim/cost.cpp sim/device.cpp sim/global_memory.cpp sim/local_memory.cpp
  sim/pipes.cpp sim/raw_accesses.cpp sim/reg_calls.cpp sim/scalar_calls.cpp sim/simt_calls.cpp sim/switches.cpp
  sim/sync_calls.cpp sim/vector_calls.cpp)
slicecheck_expose_folder(slicecheck-ascend-sim impl PRIVATE)
target_include_directories(slicecheck-ascend-sim PUBLIC sim/include)
set_target_properties(slicecheck-ascend-sim PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT SLICECHECK_SANITIZE)
  target_compile_options(slicecheck-ascend-sim PRIVATE -O3)  # -O2 does not vectorise its loops over bytes
endif()
install(TARGETS slicecheck-ascend-sim ARCHIVE DESTINATION lib)
# Its own folder keeps this kernel_operator.h from hiding the vendor's.
install(DIRECTORY sim/include/ DESTINATION include/slicecheck/ascend-sim)

add_subdirectory(host)

add_library(slicecheck-ascend-tiling STATIC routes.cpp tiling.cpp)
slicecheck_expose_folder(slicecheck-ascend-tiling impl PUBLIC)

# The kernels on the simulator.
add_library(slicecheck-ascend STATIC simulated.cpp)
target_link_libraries(slicecheck-ascend PUBLIC slicecheck-ascend-tiling slicecheck-ascend-sim)
foreach(arch 2201 3510)
  add_library(ascend-kernels-${arch} OBJECT compiled_kernels.cpp)
  target_compile_definitions(ascend-kernels-${arch} PRIVATE __NPU_ARCH__=${arch} device_code=device_code_${arch})
  target_link_libraries(ascend-kernels-${arch} PRIVATE slicecheck-ascend-tiling slicecheck-ascend-sim)
  target_sources(slicecheck-ascend PRIVATE $<TARGET_OBJECTS:ascend-kernels-${arch}>)
endforeach()

if(SLICECHECK_ASCEND_DEVICE)
  add_subdirectory(device)
endif()
if(SLICECHECK_TESTS)
  add_subdirectory(tests)
endif()
