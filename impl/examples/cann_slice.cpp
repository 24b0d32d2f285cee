// x[:, 1:3] by a graph operator in the shape of CANN's StridedSliceV2.
// Prints: shape 3 2, elements 1 2 5 6 9 10
#include <slicecheck/systems/cann_slice.h>

#include <iostream>
#include <numeric>
#include <vector>

namespace cann = slicecheck::systems::cann;

int main() {
  std::vector<float> x(12);
  std::iota(x.begin(), x.end(), 0);
  const int64_t x_shape[]{3, 4}, list_shape[]{1};
  const int32_t begin[]{1}, end[]{3}, axes[]{1};

  cann::StridedSliceV2 op;
  op.set_input_x({x.data(), x_shape})
      .set_input_begin({begin, list_shape})
      .set_input_end({end, list_shape})
      .set_input_axes({axes, list_shape});

  cann::TensorDesc desc;
  if (!op.infer_shape(desc).ok()) return 1;
  std::vector<float> y(desc.shape[0] * desc.shape[1]);
  if (!op.run({y.data(), desc.shape}).ok()) return 1;

  std::cout << "shape " << desc.shape[0] << ' ' << desc.shape[1] << ", elements";
  for (const float element : y) std::cout << ' ' << element;
  std::cout << '\n';
}
