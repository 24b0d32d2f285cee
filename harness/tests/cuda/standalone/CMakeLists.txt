# cuda-check and the CUDA library, from a C++20 compiler, nvcc and DLPack's header alone. With -DSLICECHECK_CUDA=OFF both
# run on the emulation.
cmake_minimum_required(VERSION 3.20)
project(slicecheck-cuda VERSION 0 LANGUAGES CXX)

cmake_path(SET checkout NORMALIZE ${PROJECT_SOURCE_DIR}/../../../..)
include(${checkout}/cmake/Settings.cmake)
include(${checkout}/cmake/Targets.cmake)

# PyTorch has a copy of the header, in its package or in its environment.
execute_process(COMMAND ${PYTHON} -c "import importlib.util as u, sys
print(u.find_spec('torch').submodule_search_locations[0], sys.prefix, sep=';', end='')" OUTPUT_VARIABLE torch ERROR_QUIET)
find_file(DLPACK_HEADER NAMES dlpack/dlpack.h ATen/dlpack.h PATHS ${torch} PATH_SUFFIXES include REQUIRED)
configure_file(${DLPACK_HEADER} copied/dlpack/dlpack.h COPYONLY)

# The parts of these that need no other library.
file(GLOB front_ends CONFIGURE_DEPENDS ${checkout}/impl/front/*.cpp)
add_library(slicecheck-impl STATIC ${front_ends} ${checkout}/impl/overlap.cpp ${checkout}/impl/plan.cpp)
slicecheck_expose_folder(slicecheck-impl impl PUBLIC)

set(backends ${checkout}/harness/backends)
add_library(slicecheck-planning STATIC ${backends}/chaining.cpp ${backends}/planning.cpp ${backends}/writing.cpp)
slicecheck_expose_folder(slicecheck-planning harness PUBLIC)
target_include_directories(slicecheck-planning PUBLIC ${checkout}/harness/include ${PROJECT_BINARY_DIR}/copied)
target_compile_definitions(slicecheck-planning PUBLIC SLICECHECK_VERSION="cuda-check")
target_link_libraries(slicecheck-planning PUBLIC slicecheck-impl)

foreach(folder reference harness/model harness/generate harness/ops impl/cuda harness/backends/cuda)
  add_subdirectory(${checkout}/${folder} ${folder})
endforeach()

set(execute ${checkout}/harness/execute)
add_executable(cuda-check ../check.cpp ${execute}/abi_call.cpp ${execute}/answer.cpp ${execute}/arena.cpp
  ${execute}/guarded_lists.cpp ${execute}/input_data.cpp ${execute}/runs.cpp)
target_link_libraries(cuda-check PRIVATE slicecheck-cuda-backend slicecheck-generate ${CMAKE_DL_LIBS})

if(NOT SLICECHECK_CUDA)
  target_link_libraries(cuda-check PRIVATE slicecheck-cuda-emulated)
  add_library(slicecheck-cuda MODULE ../stand_in.cpp)
  target_link_libraries(slicecheck-cuda PRIVATE slicecheck-cuda-api slicecheck-cuda-session slicecheck-impl)
  set_target_properties(slicecheck-cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY lib)
elseif(TARGET slicecheck-cuda-gpu)
  target_link_libraries(cuda-check PRIVATE slicecheck-cuda-gpu)
else()
  message(FATAL_ERROR "This needs an nvcc that works. CXX picks the C++ compiler beside it.")
endif()
