// Fill: each element of the input becomes one value.
#include "reference/operations.h"

namespace slicecheck::reference {

extern const Semantics kTorchFill, kCannFill;

const Semantics* fill_semantics(Dialect dialect) {
  return dialect == Dialect::kTorch ? &kTorchFill : dialect == Dialect::kCann ? &kCannFill : nullptr;
}

ElementMap fill_map(const Call& call, const Inputs& /*inputs*/, const Ruling& ruling) {
  return {.shape = call.shape, .constant = ruling.element};
}

}  // namespace slicecheck::reference
