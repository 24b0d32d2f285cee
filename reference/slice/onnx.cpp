// ONNX Slice-13, as its specification reads.
#include <algorithm>
#include <limits>

#include "reference/dialects.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {

Ruling whole_axes(const Call& call, Trace trace) {
  const SliceArgs& args = call.slice;
  trace.note(args.axes.has_value(),
             {"onnx.axes", "each named axis gets a range; axes may be negative and in any order"});
  trace.note(!args.axes || !args.strides || args.begin.size() < call.shape.size(),
             {"onnx.defaults", "axes is 0, 1, 2... and steps is all 1 unless given; other axes stay whole"});
  Ruling ruling{.selection = Selection(call.shape.size())};
  std::ranges::transform(call.shape, ruling.selection.begin(), Cut::whole);
  return ruling;
}

namespace {

Ruling resolve_onnx(const Call& call, Trace trace) {
  const SliceArgs& args = call.slice;
  const int64_t rank = std::ssize(call.shape);
  if (!same_lengths(args) || (args.axes && args.axes->size() != args.begin.size())) {
    return invalid("onnx.lengths", "starts, ends, axes and steps differ in length");
  }

  Ruling ruling = whole_axes(call, trace);
  if (rank == 0) ruling.dispute("onnx.rank-0", "the specification allows rank 0; ONNX Runtime rejects it");
  List<bool> named(rank);
  bool twice = false;
  for (size_t i = 0; i < args.begin.size(); ++i) {
    const Wide wrapped = args.axes ? wrap((*args.axes)[i], rank) : i;
    if (wrapped < 0 || wrapped >= rank) return invalid("onnx.axis-range", "an axis is outside [-rank, rank)");
    const auto axis = static_cast<size_t>(wrapped);
    twice = twice || named[axis];
    named[axis] = true;

    const int64_t size = call.shape[axis], begin = args.begin[i], end = args.end[i], step = stride_at(args, i);
    if (step == 0) return invalid("onnx.zero-step", "a step is 0");
    static constexpr Rule kEarly{"onnx.early-start", "a backward start before the axis is clamped to 0"};
    ruling.selection[axis] = cut_range(call.shape, axis, {.begin = begin, .end = end, .step = step}, trace, &kEarly);
    if (step < 0 && size > 0 && begin < -size && end < -size) {
      ruling.dispute("onnx.early-start", "a backward start below -size clamps to 0; onnx.reference selects nothing");
    }
    if (step < 0 && (end == std::numeric_limits<int32_t>::max() || end == std::numeric_limits<int64_t>::max())) {
      ruling.dispute("onnx.max-end", "a backward range to INT_MAX is empty; ONNX Runtime reads that end as open");
    }
  }
  if (twice) return unspecified("onnx.axis-twice", "an axis is named twice");
  return ruling;
}

}  // namespace

const Semantics kOnnxSlice{resolve_onnx,
                           {"common.int32", "onnx.axis-range", "onnx.axis-twice", "onnx.dtype", "onnx.early-start",
                            "onnx.lengths", "onnx.max-end", "onnx.rank-0", "onnx.zero-step"}};

}  // namespace slicecheck::reference
