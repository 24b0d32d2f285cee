#include "harness/faults/plan.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "harness/faults/cache.h"
#include "harness/faults/fault.h"

namespace slicecheck::faults {
namespace {

using Strides = std::array<int64_t, kMaxRank>;

int64_t width_of(const DLTensor& tensor) { return tensor.dtype.bits / 8; }

// Adds an inner loop, or merges it into the last one where that goes on from its end.
void append(Plan& plan, Loop loop) {
  if (plan.depth > 0) {
    Loop& outer = plan.storage[plan.depth - 1];
    const int64_t extent = loop.count * loop.pitch;
    const bool fits = on(kMergeIgnoresDirection) ? std::abs(outer.pitch) == std::abs(extent) : outer.pitch == extent;
    if (fits || (on(kEighthLoopMerged) && plan.depth == 7)) {
      outer = {outer.count * loop.count, loop.pitch};
      return;
    }
  }
  plan.storage[plan.depth++] = loop;
}

Plan dense_plan(int64_t width, int64_t offset, int64_t count) { return {width, offset, 1, {Loop{count, width}}}; }

// Whether the axes, in some order, are those of a row-major tensor.
bool is_permuted_dense(const DLTensor& tensor) {
  int64_t next = 1;
  for (int pass = 0; pass < tensor.ndim; ++pass) {
    for (int axis = 0; axis < tensor.ndim; ++axis) {
      if (tensor.strides[axis] == next) next *= tensor.shape[axis];
    }
  }
  return next == backends::element_count(backends::shape_of(tensor));
}

Strides read_strides(const DLTensor& input) {
  const bool dense = on(kPermutedTakenAsDense) && is_permuted_dense(input);
  Strides strides{};
  int64_t row_major = 1;
  for (int axis = input.ndim - 1; axis >= 0; --axis) {
    const bool unset = on(kZeroStrideAsUnset) && input.strides[axis] == 0;
    strides[axis] = dense || unset ? row_major : input.strides[axis];
    row_major *= input.shape[axis];
  }
  return strides;
}

int64_t start_in_elements(int rank, const Strides& strides, const Region& region) {
  int64_t start = 0;
  for (int axis = on(kOffsetOfFourAxes) ? std::max(rank - 4, 0) : 0; axis < rank; ++axis) {
    const int64_t stride = on(kInnerBeginIgnoresStride) && axis == rank - 1 ? 1 : strides[axis];
    const int64_t share = region.ranges[axis].first * stride;
    start += on(kOffsetIn16Bits) ? static_cast<int16_t>(share) : share;
  }
  return start;
}

// Contiguous rows of narrow elements move as 4-byte words where they can.
void widen_to_words(Plan& plan) {
  Loop& row = plan.storage[plan.depth - 1];
  const auto in_words = [](const Loop& loop) { return loop.pitch % 4 == 0; };
  if (plan.width >= 4 || row.pitch != plan.width || row.count * plan.width % 4 != 0) return;
  if (!std::ranges::all_of(plan.loops().first(plan.depth - 1), in_words)) return;
  if (plan.offset % 4 != 0 && !on(kWordCopyUnalignedStart)) return;
  row = {row.count * plan.width / 4, 4};
  plan.offset = plan.offset / 4 * 4;
  plan.width = 4;
}

Plan make_slice_plan(const DLTensor& input, const Region& region) {
  const Strides strides = read_strides(input);
  Plan plan{width_of(input), start_in_elements(input.ndim, strides, region) * width_of(input)};
  for (int axis = 0; axis < input.ndim; ++axis) {
    const Range& range = region.ranges[axis];
    if (range.count == 1) continue;  // its step may be too large to multiply
    int64_t pitch = range.step * strides[axis] * plan.width;
    if (on(kTwoReversalsStayBackward) && (range.step < 0 || strides[axis] < 0)) pitch = -std::abs(pitch);
    append(plan, {range.count, pitch});
  }
  if (plan.depth == 0) append(plan, {1, plan.width});
  widen_to_words(plan);
  return plan;
}

// A fill may go in any order, so every loop runs forward and the longest pitch is outermost.
Plan make_fill_plan(const DLTensor& target) {
  Plan plan{width_of(target)};
  const int64_t elements = backends::element_count(backends::shape_of(target));
  std::array<Loop, kMaxRank> loops{};
  size_t depth = 0;
  int64_t extent = 1;
  for (int axis = 0; axis < target.ndim; ++axis) {
    const int64_t count = target.shape[axis], stride = target.strides[axis];
    if (count == 1 || stride == 0) continue;
    if (stride < 0) plan.offset += (count - 1) * stride * plan.width;
    loops[depth++] = {count, std::abs(stride) * plan.width};
    extent += (count - 1) * std::abs(stride);
  }
  if (depth == 0) return dense_plan(plan.width, 0, 1);
  if ((on(kFillDenseByExtent) && extent == elements) ||
      (on(kFillIgnoresRowGaps) && loops[depth - 1].pitch == plan.width)) {
    return dense_plan(plan.width, plan.offset, elements);
  }
  std::array sorted = loops;
  std::ranges::sort(std::span(sorted).first(depth), std::greater(), &Loop::pitch);
  for (size_t i = 0; i < depth; ++i) {
    append(plan, {(on(kFillSortsPitchesAlone) ? loops : sorted)[i].count, sorted[i].pitch});
  }
  return plan;
}

}  // namespace

const Plan& plan_slice(const DLTensor& input, const Region& region) {
  static Cache<Plan> cache;
  static Key key;
  key.assign({on(kPlanKeyOmitsWidth) ? 0 : width_of(input)});
  for (int axis = 0; axis < input.ndim; ++axis) {
    const Range& range = region.ranges[axis];
    key.insert(key.end(), {input.shape[axis], on(kPlanKeyOmitsStrides) ? 0 : input.strides[axis], range.count,
                           on(kPlanKeyOmitsBegin) ? 0 : range.first, on(kPlanKeyOmitsStep) ? 0 : range.step});
  }
  return cache.get(key, [&] { return make_slice_plan(input, region); });
}

const Plan& plan_fill(const DLTensor& target) {
  static Cache<Plan> cache;
  static Key key;
  key.assign({width_of(target)});
  for (int axis = 0; axis < target.ndim; ++axis) {
    key.insert(key.end(), {target.shape[axis], on(kFillKeyOmitsStrides) ? 0 : target.strides[axis]});
  }
  return cache.get(key, [&] { return make_fill_plan(target); });
}

}  // namespace slicecheck::faults
