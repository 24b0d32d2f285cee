// x[:, :, :, 1:] into a buffer with a border left and right, by a primitive in the shape of clDNN's strided_slice.
// Prints: buffer -1 1 2 -1 -1 4 5 -1
#include <slicecheck/systems/cldnn.h>

#include <iostream>
#include <vector>

namespace cldnn = slicecheck::systems::cldnn;

int main() try {
  const cldnn::InputLayout input{"input", slicecheck::kernels::dtype_of<float>(), {1, 1, 2, 3}};
  const cldnn::Padding padding{.lower = {0, 0, 1, 0}, .upper = {0, 0, 1, 0}};  // batch, feature, x, y
  cldnn::Topology topology;
  topology.add(input);
  topology.add(cldnn::Data{"begin", {0, 0, 0, 1}});
  topology.add(cldnn::Data{"end", {0, 0, 0, 0}});
  topology.add(cldnn::Data{"strides", {1, 1, 1, 1}});
  topology.add(
      cldnn::StridedSlice("slice", "input", "begin", "end", "strides", {}, /*end_mask=*/{1, 1, 1, 1}, {}, {}, padding));

  const cldnn::Network network(topology, "slice");
  const std::vector<int64_t>& shape = network.output_layout().buffer_shape;
  const std::vector<float> x{0, 1, 2, 3, 4, 5};
  std::vector<float> buffer(shape[0] * shape[1] * shape[2] * shape[3], -1);
  if (!network.execute({x.data(), input.shape}, {buffer.data(), shape}).ok()) return 1;

  std::cout << "buffer";
  for (const float element : buffer) std::cout << ' ' << element;
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
