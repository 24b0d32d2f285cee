// Fill: each element of the input becomes one value.
#include "reference/operations.h"

namespace slicecheck::reference {

extern const Semantics kTorchFill, kCannFill;

const Semantics* fill_semantics(Dialect dialect) {
  return dialect == Dialect::kTorch ? &kTorchFill : dialect == Dialect::kCann ? &kCannFill : nullptr;
}

ElementMap fill_map(const Layout& input, const Ruling& ruling) {
  ElementMap map{.shape = Ints(input.axes.size()), .constant = ruling.element};
  std::ranges::transform(input.axes, map.shape.begin(), &Layout::Axis::size);
  return map;
}

}  // namespace slicecheck::reference
