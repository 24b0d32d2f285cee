#include "harness/faults/rules.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "harness/faults/fault.h"

namespace slicecheck::faults {
namespace {

using backends::span_of;
using Bound = std::optional<int64_t>;  // absent if open

// Unsigned, so that INT64_MIN has one.
uint64_t magnitude(int64_t value) { return value < 0 ? 0 - static_cast<uint64_t>(value) : value; }

bool fit_int32(IntSpan values) {
  return std::ranges::all_of(values, [](int64_t value) { return std::in_range<int32_t>(value); });
}

int64_t first_position(int64_t size, Bound bound, bool forward, int32_t dialect) {
  if (!bound) return forward ? 0 : size - 1;
  int64_t begin = *bound < 0 ? *bound + size : *bound;
  if (on(kBeginWrapsTwice) && begin < 0) begin += size;
  if (forward) return std::clamp<int64_t>(begin, 0, size);
  const int64_t low = dialect == SLICECHECK_ONNX && !on(kEarlyStartAsNumpy) ? 0 : -1;
  return std::min(std::max(begin, low), on(kReverseBeginClamp) ? size : size - 1);
}

int64_t end_position(int64_t size, Bound bound, bool forward) {
  if (!bound && forward) return size;
  if (!bound && !on(kMaskedReverseEndWraps)) return -1;
  int64_t end = bound.value_or(-1);
  if (on(kEndInInt32)) end = static_cast<int32_t>(end);
  if (end < 0) end += on(kNegativeEndInclusive) ? size + 1 : size;
  if (forward) return std::clamp<int64_t>(end, 0, size);
  return std::min(std::max<int64_t>(end, on(kReverseEndClamp) ? 0 : -1), size - 1);
}

// `span` is the distance from the first position to the end, in the step's direction.
int64_t length(int64_t span, int64_t step) {
  if (span < 0 || (span == 0 && !on(kEqualBoundsKeepOne))) return 0;
  const auto stride = static_cast<int64_t>(std::min<uint64_t>(magnitude(step), std::numeric_limits<int64_t>::max()));
  if (on(kReverseLengthFloor) && step < 0) return span / stride;
  if (on(kLengthInFloat32)) {
    return static_cast<int64_t>(std::min(std::ceil(static_cast<float>(span) / static_cast<float>(stride)), 0x1p62F));
  }
  if (on(kLengthSumWraps) && step > 0) {
    return std::max<int64_t>(static_cast<int64_t>(static_cast<uint64_t>(span) + stride - 1) / stride, 0);
  }
  return (span - 1) / stride + 1;
}

Range make_range(int64_t size, Bound begin, Bound end, int64_t step, int32_t dialect) {
  const bool forward = step > 0;
  const int64_t first = first_position(size, begin, forward, dialect), stop = end_position(size, end, forward);
  return {first, step, length(forward ? stop - first : first - stop, step)};
}

// One bit an entry. No entry is more than one of an ellipsis, a new axis and a shrink.
struct Masks {
  uint32_t begin, end, ellipsis, new_axis, shrink;
};

bool has(uint32_t mask, int bit) { return (mask >> bit & 1U) != 0; }

Masks read_masks(const slicecheck_slice_args& args) {
  const uint32_t used = (1U << args.begin.size) - 1, held = on(kMasksInEightBits) ? 0xffU : ~0U;
  const auto read = [&](slicecheck_mask which) { return static_cast<uint32_t>(args.mask_bits[which]) & held; };
  Masks masks{read(SLICECHECK_BEGIN_MASK), read(SLICECHECK_END_MASK), read(SLICECHECK_ELLIPSIS_MASK) & used,
              read(SLICECHECK_NEW_AXIS_MASK), read(SLICECHECK_SHRINK_AXIS_MASK)};
  if (!on(kSurplusNewAxisBits)) masks.new_axis &= used;
  if (on(kNewAxisBeatsEllipsis)) masks.ellipsis &= ~masks.new_axis;
  if (on(kShrinkBeatsNewAxis)) masks.new_axis &= ~masks.shrink;
  masks.new_axis &= ~masks.ellipsis;
  masks.shrink &= ~(masks.ellipsis | masks.new_axis);
  return masks;
}

const char* resolve_shrink(int64_t size, int64_t index, int64_t stride, Range& range) {
  if (stride <= 0) return "a shrink's stride is not positive";
  if (index < -size || (on(kShrinkAtSize) ? index > size : index >= size)) return "a shrink is out of range";
  range = on(kShrinkMinusOne) ? make_range(size, index, index + 1, 1, SLICECHECK_TF)
                              : Range{index < 0 ? index + size : index, 1, 1};
  return nullptr;
}

const char* resolve_tf(IntSpan shape, const slicecheck_slice_args& args, Region& region) {
  const int rank = static_cast<int>(shape.size()), entries = args.begin.size;
  if (args.end.size != entries || (args.strides.given != 0 && args.strides.size != entries)) {
    return "the lists differ in length";
  }
  if (entries > kMaxEntries) return "there are too many entries";
  if (!fit_int32(args.mask_bits)) return "a mask is outside int32";
  if (std::popcount(static_cast<uint32_t>(args.mask_bits[SLICECHECK_ELLIPSIS_MASK])) > 1) return "two ellipses";

  const Masks masks = read_masks(args);
  int axis = 0;
  const auto keep_whole_until = [&](int stop) {
    for (; axis < stop; ++axis) region.add_output(shape[axis]);
  };
  for (int entry = 0; entry < entries; ++entry) {
    if (has(masks.ellipsis, entry)) {
      const int later_new_axes = on(kEllipsisCountsNewAxes) ? 0 : std::popcount(masks.new_axis >> entry);
      const int stop = rank - (entries - entry - 1 - later_new_axes);
      if (stop > rank) return "the ellipsis runs past the last axis";
      keep_whole_until(stop);
      continue;
    }
    if (has(masks.new_axis, entry)) {
      region.add_output(1);
      continue;
    }
    if (axis == rank) return "there are more entries than axes";
    const int64_t begin = args.begin.data[entry], stride = args.strides.given != 0 ? args.strides.data[entry] : 1;
    if (on(kLeastStepRejected) ? static_cast<int64_t>(magnitude(stride)) <= 0 : stride == 0) return "a stride is 0";
    const int bit = on(kMaskBitByAxis) ? axis : entry;
    Range& range = region.ranges[axis];
    if (has(masks.shrink, entry)) {
      const int64_t index = on(kMaskedShrinkTakesZero) && has(masks.begin, bit) ? 0 : begin;
      if (const char* error = resolve_shrink(shape[axis], index, stride, range)) return error;
    } else {
      range = make_range(shape[axis], has(masks.begin, bit) ? Bound() : begin,
                         has(masks.end, bit) ? Bound() : args.end.data[entry], stride, SLICECHECK_TF);
      region.add_output(range.count);
    }
    ++axis;
  }
  keep_whole_until(rank);
  return nullptr;
}

// The axis of an entry, which may be out of range.
int64_t onnx_axis(const slicecheck_slice_args& args, int entry, int64_t rank) {
  if (args.axes.given == 0) return entry;
  const auto wrap = [&](int64_t axis) {
    return axis >= 0 ? axis : axis + (on(kNegativeAxisByEntries) ? args.axes.size : rank);
  };
  if (!on(kAxesSortedAlone) || args.axes.size > kMaxRank) return wrap(args.axes.data[entry]);
  std::array<int64_t, kMaxRank> sorted{};
  std::ranges::sort(sorted.begin(), std::ranges::transform(span_of(args.axes), sorted.begin(), wrap).out);
  return sorted[entry];
}

const char* resolve_onnx(int32_t dtype, IntSpan shape, const slicecheck_slice_args& args, Region& region) {
  if (dtype == SLICECHECK_COMPLEX32 || dtype >= SLICECHECK_FLOAT8_E4M3FN) return "Slice-13 lacks this dtype";
  const int entries = args.begin.size;
  const bool has_axes = args.axes.given != 0;
  bool has_steps = on(kEmptyStepsAsOmitted) ? args.strides.size > 0 : args.strides.given != 0;
  if (on(kStepsNeedAxes)) has_steps = has_steps && has_axes;
  if (args.end.size != entries || (has_axes && args.axes.size != entries) ||
      (has_steps && args.strides.size != entries)) {
    return "the lists differ in length";
  }

  for (int entry = 0; entry < entries; ++entry) {
    const int64_t axis = onnx_axis(args, entry, std::ssize(shape));
    if (axis < 0 || axis >= std::ssize(shape)) return "an axis is out of range";
    if (on(kZeroStepOnEmptyAxis) && shape[axis] == 0) continue;
    const int64_t start = args.begin.data[entry], end = args.end.data[entry];
    int64_t step = has_steps ? args.strides.data[entry] : 1;
    if (on(kStepInInt32)) step = static_cast<int32_t>(step);
    if (step == 0) return "a step is 0";
    if (start == 0 && end == std::numeric_limits<int64_t>::max() && (step == 1 || on(kMaxEndNoOp))) continue;
    region.ranges[axis] = make_range(shape[axis], start, end, step, SLICECHECK_ONNX);
  }
  for (size_t axis = 0; axis < shape.size(); ++axis) region.add_output(region.ranges[axis].count);
  return nullptr;
}

void keep_whole(IntSpan shape, Region& region) {
  std::ranges::transform(shape, region.ranges.begin(), [](int64_t size) { return Range{0, 1, size}; });
}

}  // namespace

const char* resolve(const slicecheck_call& call, Region& region) {
  const slicecheck_slice_args& args = *call.slice;
  const IntSpan shape = backends::shape_of(call.tensor);
  for (const slicecheck_list& list : {args.begin, args.end, args.strides, args.axes}) {
    if (args.index_bits == 32 && !fit_int32(span_of(list))) return "an index is outside int32";
  }
  keep_whole(shape, region);
  const char* error =
      call.dialect == SLICECHECK_TF ? resolve_tf(shape, args, region) : resolve_onnx(call.dtype, shape, args, region);
  if (on(kSameShapeNoOp) &&
      std::ranges::equal(shape, std::span(region.ranges).first(shape.size()), {}, {}, &Range::count)) {
    keep_whole(shape, region);
  }
  return error;
}

}  // namespace slicecheck::faults
