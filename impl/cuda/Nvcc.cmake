# Sets SLICECHECK_NVCC_WORKS and SLICECHECK_CUDA_RUNTIME. nvcc runs as a plain command, because CMake's CUDA language
# stops at a compiler that does not work, and has no C++20 before 3.25.2.
option(SLICECHECK_CUDA "Build the CUDA kernels for a device, if there is an nvcc that works" ON)
set(SLICECHECK_CUDA_ONLY_ARCH "" CACHE STRING "nvcc's -arch, such as sm_90 or native, in place of the usual architectures")

set(SLICECHECK_NVCC_WORKS OFF)
if(NOT SLICECHECK_CUDA OR SLICECHECK_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_program(SLICECHECK_NVCC nvcc DOC "The CUDA compiler")
if(NOT SLICECHECK_NVCC)
  message(STATUS "CUDA device code is left out: there is no nvcc on PATH")
  return()
endif()

file(REAL_PATH ${SLICECHECK_NVCC} toolkit)
cmake_path(SET toolkit NORMALIZE ${toolkit}/../..)
find_library(cudart cudart_static NO_CACHE HINTS ${toolkit} PATH_SUFFIXES lib64 lib lib/${CMAKE_LIBRARY_ARCHITECTURE})
set(SLICECHECK_CUDA_RUNTIME ${cudart} pthread ${CMAKE_DL_LIBS} rt)

# Machine code for each generation that this nvcc knows, and PTX for later ones. The slow step is from C++ to PTX, and
# it runs twice: with asynchronous copies, which came with 8.0, and without.
if(SLICECHECK_CUDA_ONLY_ARCH)
  set(architectures -arch=${SLICECHECK_CUDA_ONLY_ARCH})
else()
  execute_process(COMMAND ${SLICECHECK_NVCC} --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  string(REGEX MATCHALL "sm_[0-9]+" known "${known}")
  set(architectures -gencode=arch=compute_80,code=compute_80)
  set(oldest 75)
  if(sm_70 IN_LIST known)
    set(oldest 70)
  endif()
  list(APPEND architectures -gencode=arch=compute_${oldest},code=sm_${oldest})
  foreach(code sm_80 sm_90 sm_100 sm_120)
    if(code IN_LIST known)
      list(APPEND architectures -gencode=arch=compute_80,code=${code})
    endif()
  endforeach()
endif()
set(nvcc_command ${SLICECHECK_NVCC} -ccbin ${CMAKE_CXX_COMPILER} -std=c++20 -O2 ${architectures}
  -Wno-deprecated-gpu-targets -Xcompiler=-fPIC,-fvisibility=hidden)

# The probe is not our kernels, so that a mistake in them fails the build. Only a success is remembered.
if(NOT "${nvcc_command};${cudart}" STREQUAL "${SLICECHECK_NVCC_COMMAND};${SLICECHECK_NVCC_RUNTIME}")
  set(probe ${CMAKE_CURRENT_BINARY_DIR}/probe)
  file(WRITE ${probe}.cu "#include <cuda_pipeline_primitives.h>\n#include <span>\n#include <tuple>\n"
    "__global__ void kernel(const __grid_constant__ int) {}\nint main() { kernel<<<1, 1>>>(0); }\n")
  execute_process(COMMAND ${nvcc_command} -c ${probe}.cu -o ${probe}.o
    RESULT_VARIABLE failed OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(NOT failed)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${probe}.o ${cudart} -pthread -ldl -lrt -o ${probe}
      RESULT_VARIABLE failed OUTPUT_VARIABLE said ERROR_VARIABLE said)
  endif()
  if(failed)
    message(WARNING "CUDA device code is left out: ${SLICECHECK_NVCC} does not work with ${CMAKE_CXX_COMPILER}\n${said}")
    return()
  endif()
  set(SLICECHECK_NVCC_COMMAND "${nvcc_command}" CACHE INTERNAL "")
  set(SLICECHECK_NVCC_RUNTIME "${cudart}" CACHE INTERNAL "")
endif()
set(SLICECHECK_NVCC_WORKS ON)

# Compiles a .cu file with the target's include path. Its PTX stays in the folder NAME.kept of the build tree.
function(slicecheck_add_cuda_source target source)
  cmake_path(GET source STEM name)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${stem}.kept)
  add_custom_command(OUTPUT ${stem}.o DEPENDS ${source} DEPFILE ${stem}.d COMMAND_EXPAND_LISTS VERBATIM
    COMMAND ${SLICECHECK_NVCC_COMMAND} "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>"
            --keep --keep-dir ${stem}.kept -MD -MF ${stem}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${stem}.o)
  target_sources(${target} PRIVATE ${stem}.o)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
