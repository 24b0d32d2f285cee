# Nothing here needs more than the standard library, nvcc, and the plans and front ends of slicecheck-impl.
add_library(slicecheck-cuda-launch STATIC EXCLUDE_FROM_ALL launch.cpp layout.cpp tiling.cpp)
slicecheck_expose_folder(slicecheck-cuda-launch impl PUBLIC)
target_include_directories(slicecheck-cuda-launch PUBLIC ../include)

add_library(slicecheck-cuda-emulation STATIC EXCLUDE_FROM_ALL emulation.cpp)
target_link_libraries(slicecheck-cuda-emulation PUBLIC slicecheck-cuda-launch)

# The public calls, which lack only what runtime.h declares.
add_library(slicecheck-cuda-api OBJECT EXCLUDE_FROM_ALL api.cpp)
target_link_libraries(slicecheck-cuda-api PUBLIC slicecheck-cuda-launch)

include(Nvcc.cmake)
if(NOT SLICECHECK_NVCC_WORKS)
  return()
endif()

add_library(slicecheck-cuda-device STATIC)
slicecheck_add_cuda_source(slicecheck-cuda-device device.cu)
target_link_libraries(slicecheck-cuda-device PUBLIC slicecheck-cuda-launch ${SLICECHECK_CUDA_RUNTIME})

# It hides its copy of the CUDA runtime, so that it needs no toolkit and can share a process with another version.
add_library(slicecheck-cuda SHARED)
add_library(slicecheck::cuda ALIAS slicecheck-cuda)
target_link_libraries(slicecheck-cuda PRIVATE slicecheck-cuda-api slicecheck-cuda-device
  $<TARGET_FILE:slicecheck-impl>)  # without Highway, which the target would bring
add_dependencies(slicecheck-cuda slicecheck-impl)
target_link_options(slicecheck-cuda PRIVATE LINKER:--exclude-libs,ALL)
target_include_directories(slicecheck-cuda INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../include>)
set_target_properties(slicecheck-cuda PROPERTIES EXPORT_NAME cuda LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS slicecheck-cuda EXPORT slicecheck LIBRARY DESTINATION lib COMPONENT kernels INCLUDES DESTINATION include)
