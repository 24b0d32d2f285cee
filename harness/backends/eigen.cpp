// Eigen's Tensor module on trial: stridedSlice gives the shape as well as the elements.
#include "harness/backends/eigen/calls.h"

namespace slicecheck::backends::eigen {
namespace {

slicecheck_result slice(const slicecheck_call* call) {
  return with_slice(*call, [&]<class T, int kRank>(const Slice<T, kRank>& cut) {
    const Map<T, kRank> input(static_cast<T*>(call->tensor.data), cut.shape);
    const auto sliced = input.stridedSlice(cut.start, cut.stop, cut.step);
    const Eigen::DefaultDevice device;
    const auto sizes = Eigen::TensorEvaluator<decltype(sliced), Eigen::DefaultDevice>(sliced, device).dimensions();
    T* output = cut.output(*call, sizes);
    if (output == nullptr) return kNoOutput;
    Map<T, kRank>(output, sizes) = sliced;
    return kDone;
  });
}

slicecheck_result fill(const slicecheck_call* call) {
  if (!is_dense(call->tensor)) return unsupported(kNoViews);
  return with_fill(*call, [](auto target, auto element) { target.setConstant(element); });
}

}  // namespace
}  // namespace slicecheck::backends::eigen

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends::eigen;
  static const slicecheck_backend kBackend = describe(slice, fill);
  return &kBackend;
}
