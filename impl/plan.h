// The one thing that kernels see: a strided copy or fill, with its axes merged and its elements widened.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "impl/region.h"
#include "impl/types.h"
#include "impl/view.h"

namespace slicecheck::impl {

struct Plan {
  struct Axis {
    int64_t extent, src_stride_bytes, dst_stride_bytes;  // a fill's source strides are 0
    bool operator==(const Axis&) const = default;
  };

  int width_bytes = 1;  // 1, 2, 4, 8 or 16; addresses need not be multiples of it
  int rank = 0;         // at least 1, unless there are no elements
  int64_t elements = 0;
  int64_t src_offset_bytes = 0, dst_offset_bytes = 0;  // from the tensors' first elements
  std::array<Axis, kMaxRank> axes;                     // outermost first; only the first `rank` are set
};

namespace planning {

enum class Source : uint8_t { kTensor, kPattern };

// Adds an axis inside the others, as part of the last one if it continues that.
inline void append(Plan& plan, Plan::Axis axis) {
  if (plan.rank > 0) {
    Plan::Axis& outer = plan.axes[plan.rank - 1];
    if (outer.src_stride_bytes == axis.extent * axis.src_stride_bytes &&
        outer.dst_stride_bytes == axis.extent * axis.dst_stride_bytes) {
      outer = {outer.extent * axis.extent, axis.src_stride_bytes, axis.dst_stride_bytes};
      return;
    }
  }
  plan.axes[plan.rank++] = axis;
}

// Makes a short contiguous row one wide element.
inline void finish(Plan& plan, Source source) {
  const int64_t width = plan.width_bytes, src_width = source == Source::kTensor ? width : 0;
  if (plan.rank == 0) append(plan, {1, src_width, width});
  if (plan.rank == 1) return;
  const Plan::Axis& row = plan.axes[plan.rank - 1];
  const int64_t row_bytes = row.extent * width;
  if (row.src_stride_bytes == src_width && row.dst_stride_bytes == width && row_bytes <= 16 &&
      std::has_single_bit(static_cast<uint64_t>(row_bytes))) {
    plan.width_bytes = static_cast<int>(row_bytes);
    plan.elements >>= std::countr_zero(static_cast<uint64_t>(row.extent));
    --plan.rank;
  }
}

}  // namespace planning

// Planning is pure and allocates nothing. A slice's is inline, because it is much of the time of a tiny call.

// Into a dense destination, where axes merge if they do in the source.
inline Plan plan_slice(int width_bytes, const Region& region, Ints src_strides_elements) {
  Plan plan;
  plan.width_bytes = width_bytes;
  // Unsigned, since an empty tensor's sides and strides may come to anything before its side of 0 is met.
  const auto width = static_cast<uint64_t>(width_bytes);
  uint64_t offset = 0, extent = 1, stride = width;  // the last two are of the innermost axis so far
  Plan::Axis* outer = plan.axes.data();
  for (int axis = 0; axis < region.rank; ++axis) {
    const auto count = static_cast<uint64_t>(region.axes[axis].count);
    const uint64_t pitch = src_strides_elements[axis] * width;
    offset += region.axes[axis].first * pitch;
    if (count == 1) continue;
    if (count == 0) return plan;
    const uint64_t step = region.axes[axis].step * pitch;
    if (extent > 1 && stride != count * step) {
      outer->extent = static_cast<int64_t>(std::exchange(extent, 1));
      outer++->src_stride_bytes = static_cast<int64_t>(stride);
    }
    extent *= count;
    stride = step;
  }
  plan.src_offset_bytes = static_cast<int64_t>(offset);
  plan.rank = static_cast<int>(outer - plan.axes.data()) + 1;
  *outer = {static_cast<int64_t>(extent), static_cast<int64_t>(stride), width_bytes};
  plan.elements = outer->extent;
  while (outer != plan.axes.data()) {
    (--outer)->dst_stride_bytes = plan.elements * width_bytes;
    plan.elements *= outer->extent;
  }
  planning::finish(plan, planning::Source::kTensor);
  return plan;
}

// The destination's strides go by output axis; with none it is dense.
Plan plan_slice(int width_bytes, const Region& region, Ints src_strides_elements, Ints dst_strides_elements);

// A fill's order is free, so the plan runs forwards through memory and visits a broadcast axis once.
Plan plan_fill(int width_bytes, Ints shape, Ints strides_elements);

// From one view to another of its shape, which has at most kMaxRank dimensions above 1. This order is free too, so the
// destination's strides are positive and descend. An axis on which the destination stands still is visited once.
Plan plan_copy(int width_bytes, const View& src, const View& dst);

// Whether each axis steps past all that lies inside it in the destination. If not, two elements may share a byte.
inline bool writes_are_nested(const Plan& plan) {
  int64_t span_bytes = plan.width_bytes;
  for (int axis = plan.rank - 1; axis >= 0; --axis) {
    if (plan.axes[axis].dst_stride_bytes < span_bytes) return false;
    span_bytes += (plan.axes[axis].extent - 1) * plan.axes[axis].dst_stride_bytes;
  }
  return true;
}

}  // namespace slicecheck::impl
