// InfiniTensor's SliceObj at 5cb7c1f: ONNX's Slice in 32 bits, forwards only, with no lower clamp.
#include <algorithm>
#include <limits>

#include "reference/dialects.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

Ruling resolve_infinitensor(const Call& call, Trace trace) {
  const SliceArgs& args = call.slice;
  const int64_t rank = std::ssize(call.shape);
  if (!same_lengths(args) || (args.axes && args.axes->size() != args.begin.size())) {
    return invalid("infinitensor.lengths", "starts, ends, axes and steps differ in length");
  }
  for (size_t i = 0; i < args.begin.size(); ++i) {
    if (stride_at(args, i) == 0) return invalid("infinitensor.zero-step", "a step is 0");
    if (args.axes && std::ranges::count(*args.axes, (*args.axes)[i]) > 1) {
      return invalid("infinitensor.axis-twice", "axes holds the same number twice");
    }
  }

  Ruling ruling = whole_axes(call, trace);
  List<bool> named(rank);
  for (size_t i = 0; i < args.begin.size(); ++i) {
    const Wide wrapped = args.axes ? wrap((*args.axes)[i], rank) : i;
    if (wrapped < 0 || wrapped >= rank)
      return unspecified("infinitensor.axis-range", "an axis is outside [-rank, rank)");
    const auto axis = static_cast<size_t>(wrapped);
    if (named[axis]) return unspecified("infinitensor.axis-alias", "one axis has two names");
    named[axis] = true;

    const int64_t size = call.shape[axis], step = stride_at(args, i);
    const Wide start = std::min<Wide>(wrap(args.begin[i], size), size);
    const Wide end = std::min<Wide>(wrap(args.end[i], size), size);
    trace.note(start != args.begin[i] || end != args.end[i],
               {"infinitensor.upper-clamp",
                "a negative bound has the size added; a bound is clamped to the size, and not to 0"});
    if (step < 0) return unspecified("infinitensor.negative-step", "a step is negative");
    if (start < 0 || end < 0) return unspecified("infinitensor.early-bound", "a start or end is below -size");
    if (start > end) return unspecified("infinitensor.start-past-end", "a start is past its end");
    if (end - start + step > std::numeric_limits<int32_t>::max()) {
      return unspecified("infinitensor.overflow", "end - start + step does not fit int32");
    }
    ruling.selection[axis] = walk(start, end, step);
  }
  return ruling;
}

}  // namespace

const Semantics kInfinitensorSlice{
    resolve_infinitensor,
    {"common.dtype", "common.int32", "infinitensor.axis-alias", "infinitensor.axis-range", "infinitensor.axis-twice",
     "infinitensor.early-bound", "infinitensor.lengths", "infinitensor.negative-step", "infinitensor.overflow",
     "infinitensor.start-past-end", "infinitensor.zero-step"}};

}  // namespace slicecheck::reference
