// x[::2] = 2.5 in two phases, in the shape of CANN's aclnnInplaceFillScalar.
// Prints: elements 2.5 0 2.5 0 2.5 0
#include <slicecheck/systems/cann_fill.h>

#include <iostream>
#include <vector>

namespace cann = slicecheck::systems::cann;
namespace kernels = slicecheck::kernels;

int main() {
  std::vector<float> x(6);
  const int64_t shape[]{3}, strides[]{2};
  const kernels::Tensor self(x.data(), shape, strides);
  const double number = 2.5;
  const cann::Scalar value{&number, kernels::dtype_of<double>()};

  uint64_t workspace_bytes = 0;
  cann::Executor executor;
  cann::FillStatus status =
      cann::inplace_fill_scalar_get_workspace_size(cann::Chip::kAtlasA2, &self, &value, &workspace_bytes, &executor);
  if (status == cann::FillStatus::kSuccess) {
    std::vector<std::byte> workspace(workspace_bytes);
    status = cann::inplace_fill_scalar(workspace.data(), workspace_bytes, &executor);
  }
  if (status != cann::FillStatus::kSuccess) {
    std::cerr << static_cast<int>(status) << ": " << cann::recent_error_message() << '\n';
    return 1;
  }

  std::cout << "elements";
  for (const float element : x) std::cout << ' ' << element;
  std::cout << '\n';
}
