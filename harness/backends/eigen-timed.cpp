// Eigen by its fastest routes, for `bench`: slice where every step is 1, and otherwise stridedSlice.
#define EIGEN_USE_THREADS

#include <optional>

#include "harness/backends/eigen/calls.h"

namespace slicecheck::backends::eigen {
namespace {

// The plainest is last, because the last mode gives the reason why a case is unsupported.
enum Mode : uint8_t { kPool, kOneThread };
constexpr std::array<const char*, 3> kModes{"pool", "one-thread", nullptr};

// A worker serves one run, so the count never changes.
const Eigen::ThreadPoolDevice& pool(int threads) {
  static Eigen::ThreadPool workers(threads);
  static const Eigen::ThreadPoolDevice kDevice(&workers, threads);
  return kDevice;
}

template <class Target, class Expression>
void assign(const slicecheck_call& call, Target target, const Expression& expression) {
  if (call.mode == kPool) {
    target.device(pool(call.threads)) = expression;
  } else {
    target = expression;
  }
}

bool lacks_threads(const slicecheck_call& call) { return call.mode == kPool && call.threads < 2; }
constexpr const char* kNoThreads = "it was given one thread";

slicecheck_result slice(const slicecheck_call* call) {
  if (lacks_threads(*call)) return unsupported(kNoThreads);
  return with_slice(*call, [&]<class T, int kRank>(const Slice<T, kRank>& cut) {
    Eigen::DSizes<Eigen::Index, kRank> sizes;
    bool unit_steps = true;
    for (int axis = 0; axis < kRank; ++axis) {
      const Eigen::Index step = cut.step[axis], distance = cut.stop[axis] - cut.start[axis];
      sizes[axis] = std::max<Eigen::Index>(step == 1 ? distance : (distance + step + (step > 0 ? -1 : 1)) / step, 0);
      unit_steps = unit_steps && step == 1;
    }
    T* output = cut.output(*call, sizes);
    if (output == nullptr) return kNoOutput;
    if (sizes.TotalSize() == 0) return kDone;
    const Map<T, kRank> input(static_cast<T*>(call->tensor.data), cut.shape);
    if (unit_steps) {
      assign(*call, Map<T, kRank>(output, sizes), input.slice(cut.start, sizes));
    } else {
      assign(*call, Map<T, kRank>(output, sizes), input.stridedSlice(cut.start, cut.stop, cut.step));
    }
    return kDone;
  });
}

// A dense tensor with its axes in any order, which is one run of memory to a fill.
bool is_permuted_dense(const DLTensor& tensor) {
  const int64_t elements = element_count(shape_of(tensor));
  for (int64_t pitch = 1; pitch < elements;) {
    int axis = 0;
    while (axis < tensor.ndim && (tensor.shape[axis] == 1 || tensor.strides[axis] != pitch)) ++axis;
    if (axis == tensor.ndim) return false;
    pitch *= tensor.shape[axis];
  }
  return true;
}

slicecheck_result fill(const slicecheck_call* call) {
  if (lacks_threads(*call)) return unsupported(kNoThreads);
  if (!is_dense(call->tensor) && !is_permuted_dense(call->tensor)) return unsupported(kNoViews);
  return with_fill(*call, [&](auto target, auto element) { assign(*call, target, target.constant(element)); });
}

}  // namespace
}  // namespace slicecheck::backends::eigen

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends::eigen;
  static const slicecheck_backend kBackend = describe(slice, fill, kModes.data());
  return &kBackend;
}
