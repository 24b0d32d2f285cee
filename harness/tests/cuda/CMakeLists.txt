slicecheck_add_tests(cuda-tests SOURCES emulation_test.cpp LIBRARIES slicecheck-cuda-emulated)
if(SLICECHECK_SANITIZE)
  return()
endif()

# One file is both the backend and the library, with the stand-in for a GPU.
add_library(cuda-stand-in OBJECT stand_in.cpp)
target_link_libraries(cuda-stand-in PUBLIC slicecheck-cuda-session)
add_library(cuda-planted MODULE)
target_link_libraries(cuda-planted PRIVATE cuda-stand-in slicecheck-cuda-backend slicecheck-cuda-api)

add_executable(cuda-check check.cpp)
target_link_libraries(cuda-check PRIVATE cuda-stand-in slicecheck-cuda-backend slicecheck-worker)
add_executable(cuda-pack pack.cpp)
target_link_libraries(cuda-pack PRIVATE slicecheck-harness)
add_dependencies(cuda-pack slicecheck)  # pack.sh builds only this, and the launcher then counts the folder as built
foreach(target cuda-check cuda-pack)
  target_compile_options(${target} PRIVATE -O1)
endforeach()

function(add_cuda_test name class)
  add_test(NAME "cuda: ${name}" COMMAND ${SLICECHECK_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/cuda_test.py ${class})
  set(variables BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND} CXX=${CMAKE_CXX_COMPILER} NVCC=${SLICECHECK_NVCC}
    CMAKE_GENERATOR=${CMAKE_GENERATOR} MAKE=${CMAKE_MAKE_PROGRAM}
    CMAKE_INCLUDE_PATH=$<JOIN:$<TARGET_PROPERTY:dlpack::dlpack,INTERFACE_INCLUDE_DIRECTORIES>,:>)
  set_tests_properties("cuda: ${name}" PROPERTIES ENVIRONMENT "${variables}" TIMEOUT 1200 ${ARGN})
endfunction()

add_cuda_test("the emulated backend agrees with the reference" Emulated)
add_cuda_test("the backend turns a device's faults into verdicts" Faults)
add_cuda_test("the library's calls match NumPy, and refuse bad arguments" Library)
add_cuda_test("the checks for a GPU tell right from wrong" Checks)
add_cuda_test("an nvcc that does not work is left out" BrokenNvcc)
if(TARGET slicecheck-cuda)
  add_cuda_test("the device code has wide accesses and no spills, and says when there is no device" DeviceCode)
  add_cuda_test("the command for a GPU builds by itself" Standalone LABELS slow)
endif()
