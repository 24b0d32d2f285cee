# An interpreter cannot load a library that was built with the sanitizers.
if(SLICECHECK_SANITIZE)
  return()
endif()
target_sources(harness-tests PRIVATE reproducer_test.cpp)

function(add_runtime_test runtime)
  set(name "${runtime} shows its real faults, and their reproducers run")
  add_test(NAME ${name}
    COMMAND ${SLICECHECK_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/runtime_test.py $<TARGET_FILE:slicecheck> ${runtime} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800)
  if(ARGN)
    set_tests_properties(${name} PROPERTIES LABELS slow)
  endif()
endfunction()

foreach(runtime onnxruntime openvino litert)
  add_runtime_test(${runtime})
endforeach()
foreach(runtime onnx-reference tensorflow xla tinygrad torch jax tvm mlx tract mnn
                onnxruntime@1.24.2 onnx-reference@1.21.0 openvino@2026.4 tensorflow@2.19.1 xla@2.19.1 litert@2.19.1)
  add_runtime_test(${runtime} --install)
endforeach()
