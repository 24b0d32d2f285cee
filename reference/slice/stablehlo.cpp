// StableHLO's slice and dynamic_slice. The comments give the specification's numbers for its constraints.
#include <algorithm>

#include "reference/dialects.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

Ruling dynamic_slice(const Ints& shape, const Ints& starts, const Ints& sizes, Trace trace) {
  Ruling ruling;
  ruling.selection.reserve(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (sizes[axis] < 0 || sizes[axis] > shape[axis])  // C4
      return invalid("stablehlo.size", "a slice size is negative, or above its dimension");
    int64_t start = std::clamp<int64_t>(starts[axis], 0, shape[axis]);
    if (start + sizes[axis] > shape[axis]) start = shape[axis] - sizes[axis];
    trace.note(start != starts[axis], {"stablehlo.move-start", "a start is moved until the slice fits"}, "axis ", axis,
               ": start ", starts[axis], " becomes ", start);
    ruling.selection.push_back(walk(start, start + sizes[axis], 1));
  }
  return ruling;
}

Ruling resolve_stablehlo(const Call& call, Trace trace) {
  const SliceArgs& args = call.slice;
  if (!same_lengths(args) || args.begin.size() != call.shape.size())  // C2
    return invalid("stablehlo.lengths", "a list is not as long as the rank");
  if (args.end_is_size) return dynamic_slice(call.shape, args.begin, args.end, trace);

  Ruling ruling;
  ruling.selection.reserve(call.shape.size());
  for (size_t axis = 0; axis < call.shape.size(); ++axis) {
    if (args.begin[axis] < 0 || args.begin[axis] > args.end[axis] || args.end[axis] > call.shape[axis])  // C3
      return invalid("stablehlo.range", "0 <= start <= limit <= size does not hold");
    if (stride_at(args, axis) <= 0) return invalid("stablehlo.stride", "a stride is not positive");  // C4
    ruling.selection.push_back(walk(args.begin[axis], args.end[axis], stride_at(args, axis)));
  }
  return ruling;
}

}  // namespace

const Semantics kStablehloSlice{
    resolve_stablehlo, {"common.dtype", "stablehlo.lengths", "stablehlo.range", "stablehlo.size", "stablehlo.stride"}};

}  // namespace slicecheck::reference
