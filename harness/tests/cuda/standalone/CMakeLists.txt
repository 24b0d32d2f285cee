# cuda-check and the CUDA library, from a C++20 compiler and nvcc alone. With -DSLICECHECK_CUDA=OFF both run on the
# emulation.
cmake_minimum_required(VERSION 3.20)
project(slicecheck-cuda VERSION 0 LANGUAGES CXX)

cmake_path(SET checkout NORMALIZE ${PROJECT_SOURCE_DIR}/../../../..)
include(${checkout}/cmake/Settings.cmake)
include(${checkout}/cmake/Targets.cmake)

foreach(folder reference harness/model harness/generate harness/ops impl/cuda harness/backends/cuda)
  add_subdirectory(${checkout}/${folder} ${folder})
endforeach()

file(GLOB front_ends CONFIGURE_DEPENDS ${checkout}/impl/front/*.cpp)
add_executable(cuda-check ../check.cpp ${front_ends} ${checkout}/impl/plan.cpp ${checkout}/harness/execute/answer.cpp
  ${checkout}/harness/execute/input_data.cpp)
slicecheck_expose_folder(cuda-check harness PRIVATE)
target_link_libraries(cuda-check PRIVATE slicecheck-generate)

if(NOT SLICECHECK_CUDA)
  target_link_libraries(cuda-check PRIVATE slicecheck-cuda-emulated)
  add_library(slicecheck-cuda MODULE ../stand_in.cpp)
  target_link_libraries(slicecheck-cuda PRIVATE slicecheck-cuda-api slicecheck-cuda-session)
  set_target_properties(slicecheck-cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY lib)
elseif(TARGET slicecheck-cuda-gpu)
  target_link_libraries(cuda-check PRIVATE slicecheck-cuda-gpu)
else()
  message(FATAL_ERROR "This needs an nvcc that works. CXX picks the C++ compiler beside it.")
endif()
