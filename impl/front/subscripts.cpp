// numpy and torch: a list of subscripts.
#include "impl/front/builder.h"

namespace slicecheck::impl {

Status resolve_subscripts(Ints shape, std::span<const Subscript> index, int64_t least_start, Region& region) {
  if (shape.size() > kMaxRank || index.size() > kMaxEntries) return {"the rank or the index is too long"};
  int64_t spare_axes = std::ssize(shape);
  int ellipses = 0;
  for (const Subscript& item : index) {
    spare_axes -= item.kind == Subscript::Kind::kSlice || item.kind == Subscript::Kind::kInteger ? 1 : 0;
    ellipses += item.kind == Subscript::Kind::kEllipsis ? 1 : 0;
  }
  if (ellipses > 1) return {"numpy.two-ellipses: only one ellipsis is allowed"};
  if (spare_axes < 0) return {"numpy.too-many: too many indices"};

  RegionBuilder builder(region);
  const auto keep_spare_axes = [&] {
    for (; spare_axes > 0; --spare_axes) builder.keep_whole(shape[region.rank]);
  };
  for (const Subscript& item : index) {
    switch (item.kind) {
      case Subscript::Kind::kSlice:
        if (item.step == 0) return {"numpy.zero-step: a step cannot be 0"};
        builder.keep(Run::clamped(shape[region.rank], item, least_start));
        break;
      case Subscript::Kind::kInteger: {
        const int64_t size = shape[region.rank];
        if (item.start < -size || item.start >= size) return {"numpy.pick-range: an index is out of bounds"};
        builder.drop(from_back(item.start, size));
        break;
      }
      case Subscript::Kind::kNone:
        builder.insert();
        break;
      case Subscript::Kind::kEllipsis:
        keep_spare_axes();
        break;
    }
  }
  keep_spare_axes();
  return {};
}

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
