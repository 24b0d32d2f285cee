// x[:, ::-2] on two threads, by a kernel in the shape of Compute Library's NEStridedSliceKernel.
// Prints: elements 3 1 7 5 11 9
#include <slicecheck/systems/acl.h>

#include <future>
#include <iostream>
#include <numeric>
#include <vector>

namespace acl = slicecheck::systems::acl;

int main() try {
  std::vector<float> x(12);
  std::iota(x.begin(), x.end(), 0);
  const acl::Tensor input{{{4, 3}, slicecheck::kernels::dtype_of<float>()}, x.data()};  // 3 rows of 4
  acl::Tensor output;

  acl::StridedSliceKernel kernel;
  kernel.configure(&input, &output, {0}, {0}, {-2}, /*begin_mask=*/1, /*end_mask=*/1, /*shrink_axis_mask=*/0);
  std::vector<float> y(output.info.shape[0] * output.info.shape[1]);
  output.buffer = y.data();

  const auto run_half = [&](int id) {
    return kernel.run(kernel.window().split_window(acl::Window::kDimY, id, 2), {id, 2}).ok();
  };
  std::future<bool> other_half = std::async(std::launch::async, run_half, 1);
  if (!run_half(0) || !other_half.get()) return 1;

  std::cout << "elements";
  for (const float element : y) std::cout << ' ' << element;
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
