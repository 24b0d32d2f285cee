// PyTorch's basic indexing: NumPy's, forwards only.
#include <algorithm>

#include "reference/dialects.h"
#include "reference/layout.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

Ruling resolve_torch(const Call& call, Trace trace) {
  const Index& index = call.slice.index;
  if (has_negative_stride(call)) return unspecified("torch.negative-view", "no tensor has a negative stride");
  if (std::ranges::count(index, Item::Kind::kEllipsis, &Item::kind) > 1) {
    return unspecified("torch.two-ellipses", "a second ellipsis works in some places only");
  }
  if (std::ranges::any_of(index, [](const Item& item) { return item.step.value_or(1) < 0; })) {
    return invalid("torch.negative-step", "a step is negative");
  }
  for (const Item& item : index) trace.note(item.step >= INT32_MAX, {"torch.huge-step", "a step of any size is valid"});
  return apply_index(call.shape, index, trace);
}

}  // namespace

const Semantics kTorchSlice{resolve_torch,
                            {"common.dtype", "numpy.pick-range", "numpy.too-many", "numpy.zero-step",
                             "torch.negative-step", "torch.negative-view", "torch.two-ellipses"}};

}  // namespace slicecheck::reference
