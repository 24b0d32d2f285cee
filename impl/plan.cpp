#include "impl/plan.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <functional>

namespace slicecheck::impl {
namespace {

enum class Source : uint8_t { kTensor, kPattern };

// Adds an axis inside the others, as part of the last one if it continues that.
void append(Plan& plan, Plan::Axis axis) {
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

// Makes a short contiguous row one wide element, and counts the elements.
void finish(Plan& plan, Source source) {
  const int64_t width = plan.width_bytes, src_width = source == Source::kTensor ? width : 0;
  if (plan.rank == 0) append(plan, {1, src_width, width});
  const Plan::Axis row = plan.axes[plan.rank - 1];
  const int64_t row_bytes = row.extent * width;
  if (plan.rank > 1 && row.src_stride_bytes == src_width && row.dst_stride_bytes == width && row_bytes <= 16 &&
      std::has_single_bit(static_cast<uint64_t>(row_bytes))) {
    plan.width_bytes = static_cast<int>(row_bytes);
    --plan.rank;
  }
  plan.elements = 1;
  for (int axis = 0; axis < plan.rank; ++axis) plan.elements *= plan.axes[axis].extent;
}

}  // namespace

Plan plan_slice(int width_bytes, const Region& region, Ints src_strides_elements, Ints dst_strides_elements) {
  Plan plan;
  plan.width_bytes = width_bytes;
  std::array<int64_t, kMaxRank> dense_strides;
  int64_t inner_elements = 1;
  for (int axis = region.rank - 1; axis >= 0; --axis) {
    dense_strides[axis] = inner_elements;
    inner_elements *= region.axes[axis].count;
  }
  if (inner_elements == 0) return plan;

  for (int axis = 0; axis < region.rank; ++axis) {
    const Region::Axis& taken = region.axes[axis];
    plan.src_offset_bytes += taken.first * src_strides_elements[axis] * width_bytes;
    if (taken.count == 1) continue;
    const int64_t dst_stride =
        dst_strides_elements.empty() ? dense_strides[axis] : dst_strides_elements[taken.output_axis];
    append(plan, {taken.count, taken.step * src_strides_elements[axis] * width_bytes, dst_stride * width_bytes});
  }
  finish(plan, Source::kTensor);
  return plan;
}

Plan plan_fill(int width_bytes, Ints shape, Ints strides_elements) {
  Plan plan;
  plan.width_bytes = width_bytes;
  if (std::ranges::find(shape, 0) != shape.end()) return plan;

  std::array<Plan::Axis, kMaxRank> sorted;
  size_t count = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1 || strides_elements[axis] == 0) continue;
    const int64_t stride_bytes = strides_elements[axis] * width_bytes;
    if (stride_bytes < 0) plan.dst_offset_bytes += (shape[axis] - 1) * stride_bytes;
    sorted[count++] = {shape[axis], 0, std::abs(stride_bytes)};
  }
  const std::span axes(sorted.data(), count);
  std::ranges::sort(axes, std::greater{}, &Plan::Axis::dst_stride_bytes);
  for (const Plan::Axis& axis : axes) append(plan, axis);
  finish(plan, Source::kPattern);
  return plan;
}

}  // namespace slicecheck::impl
