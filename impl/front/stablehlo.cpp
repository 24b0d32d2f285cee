// stablehlo: an entry for every axis, with no wrapping. Only dynamic_slice clamps, and only its starts.
#include "impl/front/builder.h"

namespace slicecheck::impl {

Status resolve_stablehlo(Ints shape, const Lists& lists, bool end_is_size, Region& region) {
  if (const Status status = check_parallel(shape, lists, false); !status.ok()) return status;
  if (lists.begin.size() != shape.size()) return {"stablehlo.lengths: each axis needs one entry"};
  RegionBuilder builder(region);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t first = lists.begin[axis], end = lists.end[axis], step = step_of(lists, axis);
    if (static_cast<uint64_t>(end) > static_cast<uint64_t>(shape[axis]))
      return {"a limit or a size is outside its axis"};
    if (end_is_size) {
      const int64_t moved = std::max<int64_t>(std::min(first, shape[axis] - end), 0);
      builder.keep(Run::between(moved, moved + end, 1));
      continue;
    }
    if (static_cast<uint64_t>(first) > static_cast<uint64_t>(end))
      return {"stablehlo.range: a start is outside [0, limit]"};
    if (step < 1) return {"stablehlo.stride: a stride must be positive"};
    builder.keep(Run::between(first, end, step));
  }
  return {};
}

}  // namespace slicecheck::impl
