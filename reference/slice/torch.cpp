// PyTorch's basic indexing: NumPy's, forwards only.
#include <algorithm>

#include "reference/dialects.h"
#include "reference/layout.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {

Ruling slice_torch(const Call& call) {
  const std::vector<Item>& index = call.slice.index;
  if (has_negative_stride(call)) return unspecified("torch.negative-view", "no tensor has a negative stride");
  if (std::ranges::count(index, Item::Kind::kEllipsis, &Item::kind) > 1) {
    return unspecified("torch.two-ellipses", "a second ellipsis works in some places only");
  }
  if (std::ranges::any_of(index, [](const Item& item) { return item.step.value_or(1) < 0; })) {
    return invalid("torch.negative-step", "a step is negative");
  }
  return apply_index(call.shape, index);  // torch.huge-step: valid, however large
}

}  // namespace slicecheck::reference
