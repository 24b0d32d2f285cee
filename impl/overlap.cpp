#include "impl/overlap.h"

#include <algorithm>
#include <span>

namespace slicecheck::impl {

Overlap overlap_of(const Plan& plan, const void* src, const void* dst) {
  if (plan.elements == 0) return Overlap::kApart;
  const uintptr_t src_first = reinterpret_cast<uintptr_t>(src) + plan.src_offset_bytes;
  const uintptr_t dst_first = reinterpret_cast<uintptr_t>(dst) + plan.dst_offset_bytes;
  uintptr_t src_low = src_first, src_high = src_first + plan.width_bytes, dst_high = dst_first + plan.width_bytes;
  bool same_strides = true;
  for (const Plan::Axis& axis : std::span(plan.axes.data(), plan.rank)) {
    (axis.src_stride_bytes < 0 ? src_low : src_high) += (axis.extent - 1) * axis.src_stride_bytes;
    dst_high += (axis.extent - 1) * axis.dst_stride_bytes;
    same_strides = same_strides && axis.src_stride_bytes == axis.dst_stride_bytes;
  }
  if (src_high <= dst_first || dst_high <= src_low) return Overlap::kApart;
  if (same_strides && src_first == dst_first) return Overlap::kSame;
  return same_strides && writes_are_nested(plan) ? Overlap::kShifted : Overlap::kTangled;
}

TwoCopies through_scratch(const Plan& plan) {
  std::array<int64_t, kMaxRank> scratch_strides;
  int64_t bytes = plan.width_bytes;
  for (int axis = plan.rank - 1; axis >= 0; --axis) {
    const bool repeats = plan.axes[axis].src_stride_bytes == 0;
    scratch_strides[axis] = repeats ? 0 : bytes;
    if (!repeats) bytes *= plan.axes[axis].extent;
  }

  TwoCopies copies;
  copies.scratch_bytes = bytes;
  Plan &in = copies.to_scratch, &out = copies.from_scratch;
  in.width_bytes = out.width_bytes = plan.width_bytes;
  in.elements = bytes / plan.width_bytes;
  out.elements = plan.elements;
  in.src_offset_bytes = plan.src_offset_bytes;
  out.dst_offset_bytes = plan.dst_offset_bytes;
  for (int axis = 0; axis < plan.rank; ++axis) {
    const auto [extent, src_stride, dst_stride] = plan.axes[axis];
    if (src_stride != 0) planning::append(in, {extent, src_stride, scratch_strides[axis]});
    planning::append(out, {extent, scratch_strides[axis], dst_stride});
  }
  planning::finish(in, planning::Source::kTensor);
  planning::finish(out, planning::Source::kTensor);
  return copies;
}

}  // namespace slicecheck::impl
