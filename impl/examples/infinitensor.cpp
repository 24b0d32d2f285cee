// x[:, -4::2] by an operator in the shape of InfiniTensor's SliceObj.
// Prints: Slice[3][0:1:2, 1:2:5](input=1, output=2) gives 1 3 6 8
#include <slicecheck/systems/infinitensor.h>

#include <climits>
#include <iostream>
#include <numeric>
#include <vector>

namespace infini = slicecheck::systems::infinitensor;

int main() try {
  infini::Graph graph;
  const infini::Tensor input = graph.add_tensor({2, 5}, slicecheck::kernels::dtype_of<float>());
  const infini::Slice op(&graph, input, nullptr, /*starts=*/{-4}, /*ends=*/{INT_MAX}, /*axes=*/{{1}}, /*steps=*/{{2}});

  const infini::Shape& dims = op.get_output()->dims;
  const int64_t x_shape[]{2, 5}, y_shape[]{dims[0], dims[1]};
  std::vector<float> x(10), y(y_shape[0] * y_shape[1]);
  std::iota(x.begin(), x.end(), 0);
  if (!op.run({x.data(), x_shape}, {y.data(), y_shape}).ok()) return 1;

  std::cout << op.to_string() << " gives";
  for (const float element : y) std::cout << ' ' << element;
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
