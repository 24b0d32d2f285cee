// numpy and torch: a list of subscripts.
#include "impl/front/subscripts.h"

namespace slicecheck::impl {

Status resolve_numpy(Ints shape, std::span<const Subscript> index, Region& region) {
  return resolve_subscripts(shape, index, -1, region);
}

Status resolve_torch(Ints shape, std::span<const Subscript> index, Region& region) {
  for (const Subscript& item : index) {
    if (item.kind == Subscript::Kind::kSlice && item.step < 0) return {"torch.negative-step: a step must be positive"};
  }
  return resolve_numpy(shape, index, region);
}

}  // namespace slicecheck::impl
