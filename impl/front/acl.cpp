// acl: entries count from the innermost dimension, and outer dimensions of size 1 do not exist.
#include "impl/front/builder.h"

namespace slicecheck::impl {
namespace {

struct Dimension {
  int64_t start;
  Run run;
  bool shrunk;
};

Dimension resolve_dimension(int64_t size, const Lists& lists, const Masks<int64_t>& masks, size_t i, int64_t step) {
  const int64_t last = size - 1, backward = step < 0 ? 1 : 0;
  int64_t start = 0, limit = size;
  if (i < lists.begin.size()) {
    start = has_bit(masks.begin, i) ? backward * last : std::clamp<int64_t>(from_back(lists.begin[i], size), 0, last);
  }
  if (i < lists.end.size()) {
    const int64_t open = step < 0 ? -1 : size;
    limit = has_bit(masks.end, i) ? open : std::clamp(from_back(lists.end[i], size), -backward, size - backward);
  }
  return {start, Run::between(start, limit, step), has_bit(masks.shrink, i)};
}

}  // namespace

Status resolve_acl(Ints shape, const Lists& lists, const Masks<int64_t>& masks, Region& region) {
  if (const Status status = check_limits(shape, lists, true); !status.ok()) return status;
  if (!is_int32(masks.begin) || !is_int32(masks.end) || !is_int32(masks.shrink)) {
    return {"acl.mask-width: a mask needs more than 32 bits"};
  }
  if (shape.empty() || std::ranges::find(shape, 0) != shape.end()) return {"acl.no-input: the input has no elements"};

  RegionBuilder builder(region);
  while (region.rank + 1 < std::ssize(shape) && shape[region.rank] == 1) builder.drop(0);
  const size_t dimensions = shape.size() - region.rank;
  const Ints steps = lists.steps.value_or(Ints{});
  if (dimensions > 4) return {"acl.rank: at most 4 dimensions are supported"};
  if (lists.begin.size() > dimensions || lists.end.size() > dimensions || steps.size() > dimensions) {
    return {"acl.entries: a list has more entries than there are dimensions"};
  }
  if (std::ranges::find(steps, 0) != steps.end()) return {"acl.zero-stride: a stride cannot be 0"};

  for (size_t i = dimensions; i-- > 0;) {
    const Dimension dimension = resolve_dimension(shape[region.rank], lists, masks, i, i < steps.size() ? steps[i] : 1);
    if (!dimension.shrunk && dimension.run.count == 0) return {"acl.empty-output: the output has no elements"};
    const bool kept_further_in = (~masks.shrink & ((int64_t{1} << i) - 1)) != 0;
    if (dimension.shrunk || (dimension.run.count == 1 && region.output_rank == 0 && kept_further_in)) {
      builder.drop(dimension.start);
    } else {
      builder.keep(dimension.run);
    }
  }
  return region.output_rank == 0 ? Status{"acl.shrink-all: no dimension is left"} : Status{};
}

}  // namespace slicecheck::impl
