// NumPy's rules, on which most dialects rest. A template, so that a caller's own form of index need not be copied.
#pragma once

#include <functional>

#include "impl/front/builder.h"

namespace slicecheck::impl {

// `to_subscript` reads one of the index's entries. See Run::clamped for `least_start`.
template <class Entry, class ToSubscript = std::identity>
Status resolve_subscripts(Ints shape, std::span<const Entry> index, int64_t least_start, Region& region,
                          ToSubscript to_subscript = {}) {
  if (shape.size() > kMaxRank || index.size() > kMaxEntries) return {"the rank or the index is too long"};
  int64_t spare_axes = std::ssize(shape);
  int ellipses = 0;
  for (const Entry& entry : index) {
    const Subscript& item = to_subscript(entry);
    spare_axes -= item.kind == Subscript::Kind::kSlice || item.kind == Subscript::Kind::kInteger ? 1 : 0;
    ellipses += item.kind == Subscript::Kind::kEllipsis ? 1 : 0;
  }
  if (ellipses > 1) return {"numpy.two-ellipses: only one ellipsis is allowed"};
  if (spare_axes < 0) return {"numpy.too-many: too many indices"};

  RegionBuilder builder(region);
  const auto keep_spare_axes = [&] {
    for (; spare_axes > 0; --spare_axes) builder.keep_whole(shape[region.rank]);
  };
  for (const Entry& entry : index) {
    const Subscript& item = to_subscript(entry);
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

}  // namespace slicecheck::impl
