add_library(slicecheck-reference STATIC
  layout.cpp reference.cpp
  fill/cann.cpp fill/number.cpp fill/torch.cpp
  slice/acl.cpp slice/cann.cpp slice/cldnn.cpp slice/infinitensor.cpp slice/numpy.cpp slice/onnx.cpp slice/openvino.cpp
  slice/stablehlo.cpp slice/tf.cpp slice/torch.cpp)
slicecheck_expose_folder(slicecheck-reference reference PUBLIC)

if(SLICECHECK_TESTS)
  slicecheck_add_tests(reference-tests SOURCES tests/number_test.cpp tests/slice_test.cpp LIBRARIES slicecheck-reference)
endif()
