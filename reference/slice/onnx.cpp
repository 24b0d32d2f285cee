// ONNX Slice-13, as its specification reads.
#include <algorithm>
#include <limits>

#include "reference/dialects.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {

Ruling slice_onnx(const Call& call) {
  const SliceArgs& args = call.slice;
  const int64_t rank = std::ssize(call.shape);
  if (!same_lengths(args) || (args.axes && args.axes->size() != args.begin.size())) {
    return invalid("onnx.lengths", "starts, ends, axes and steps differ in length");
  }

  Ruling ruling{.selection = Selection(rank)};
  std::ranges::transform(call.shape, ruling.selection.begin(), Cut::whole);
  if (rank == 0) ruling.dispute("onnx.rank-0", "the specification allows rank 0; ONNX Runtime rejects it");
  std::vector<bool> named(rank);
  bool twice = false;
  for (size_t i = 0; i < args.begin.size(); ++i) {
    const Wide wrapped = args.axes ? wrap((*args.axes)[i], rank) : i;  // onnx.axes, onnx.defaults
    if (wrapped < 0 || wrapped >= rank) return invalid("onnx.axis-range", "an axis is outside [-rank, rank)");
    const auto axis = static_cast<size_t>(wrapped);
    twice = twice || named[axis];
    named[axis] = true;

    const int64_t size = call.shape[axis], begin = args.begin[i], end = args.end[i], step = stride_at(args, i);
    if (step == 0) return invalid("onnx.zero-step", "a step is 0");
    ruling.selection[axis] = cut_range(size, {.begin = begin, .end = end, .step = step}, EarlyBegin::kClampsToFirst);
    if (step < 0 && size > 0 && begin < -size && end < -size) {
      ruling.dispute("onnx.early-start", "a backward start below -size clamps to 0; onnx.reference selects nothing");
    }
    if (step < 0 && (end == std::numeric_limits<int32_t>::max() || end == std::numeric_limits<int64_t>::max())) {
      ruling.dispute("onnx.max-end", "a backward range to INT_MAX is empty; ONNX Runtime reads that end as open");
    }
  }
  return twice ? unspecified("onnx.axis-twice", "an axis is named twice") : ruling;
}

}  // namespace slicecheck::reference
