add_library(slicecheck-reference STATIC
  layout.cpp reference.cpp
  fill/cann.cpp fill/number.cpp fill/torch.cpp
  slice/acl.cpp slice/cann.cpp slice/cldnn.cpp slice/infinitensor.cpp slice/numpy.cpp slice/onnx.cpp slice/openvino.cpp
  slice/tf.cpp slice/torch.cpp)
slicecheck_expose_folder(slicecheck-reference reference PUBLIC)
