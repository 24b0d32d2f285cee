# A session needs a device beside it, and nothing else of the harness.
add_library(slicecheck-cuda-session STATIC session.cpp)
slicecheck_expose_folder(slicecheck-cuda-session harness/backends PUBLIC)
target_link_libraries(slicecheck-cuda-session PUBLIC slicecheck-cuda-emulation)

add_library(slicecheck-cuda-emulated OBJECT emulated.cpp)
target_link_libraries(slicecheck-cuda-emulated PUBLIC slicecheck-cuda-session)

if(TARGET slicecheck-cuda-device)
  add_library(slicecheck-cuda-gpu STATIC)
  slicecheck_add_cuda_source(slicecheck-cuda-gpu gpu.cu)
  target_link_libraries(slicecheck-cuda-gpu PUBLIC slicecheck-cuda-session slicecheck-cuda-device)
endif()

add_library(slicecheck-cuda-backend OBJECT backend.cpp)
target_link_libraries(slicecheck-cuda-backend PUBLIC slicecheck-planning slicecheck-cuda-session)

# The build for a machine with a GPU ends here.
if(NOT TARGET slicecheck)
  return()
endif()

function(add_cuda_backend name device)
  add_library(backend-${name} MODULE)
  set_target_properties(backend-${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/slicecheck)
  target_link_libraries(backend-${name} PRIVATE slicecheck-cuda-backend ${device})
  add_dependencies(slicecheck backend-${name})
  install(TARGETS backend-${name} LIBRARY DESTINATION lib/slicecheck)
  slicecheck_use_bundle(backend-${name} lib/slicecheck)
endfunction()

add_cuda_backend(cuda-emulated slicecheck-cuda-emulated)
if(TARGET slicecheck-cuda-gpu)
  add_cuda_backend(cuda slicecheck-cuda-gpu)
  add_dependencies(slicecheck slicecheck-cuda)  # so that the launcher's build can be installed
endif()
