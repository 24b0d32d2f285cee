#include "impl/plan.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace slicecheck::impl {

Plan plan_slice(int width_bytes, const Region& region, Ints src_strides_elements, Ints dst_strides_elements) {
  if (dst_strides_elements.empty() || std::ranges::count(region.output_shape(), 0) > 0)
    return plan_slice(width_bytes, region, src_strides_elements);
  Plan plan;
  plan.width_bytes = width_bytes;
  plan.elements = 1;
  for (int axis = 0; axis < region.rank; ++axis) {
    const Region::Axis& taken = region.axes[axis];
    plan.src_offset_bytes += taken.first * src_strides_elements[axis] * width_bytes;
    if (taken.count == 1) continue;
    plan.elements *= taken.count;
    planning::append(plan, {taken.count, taken.step * src_strides_elements[axis] * width_bytes,
                            dst_strides_elements[taken.output_axis] * width_bytes});
  }
  planning::finish(plan, planning::Source::kTensor);
  return plan;
}

Plan plan_fill(int width_bytes, Ints shape, Ints strides_elements) {
  Plan plan;
  plan.width_bytes = width_bytes;
  if (std::ranges::find(shape, 0) != shape.end()) return plan;
  plan.elements = 1;

  std::array<Plan::Axis, kMaxRank> sorted;
  size_t count = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1 || strides_elements[axis] == 0) continue;
    const int64_t stride_bytes = strides_elements[axis] * width_bytes;
    if (stride_bytes < 0) plan.dst_offset_bytes += (shape[axis] - 1) * stride_bytes;
    plan.elements *= shape[axis];
    sorted[count++] = {shape[axis], 0, std::abs(stride_bytes)};
  }
  const std::span axes(sorted.data(), count);
  std::ranges::sort(axes, std::greater{}, &Plan::Axis::dst_stride_bytes);
  for (const Plan::Axis& axis : axes) planning::append(plan, axis);
  planning::finish(plan, planning::Source::kPattern);
  return plan;
}

Plan plan_copy(int width_bytes, const View& src, const View& dst) {
  Plan plan;
  plan.width_bytes = width_bytes;
  if (dst.empty()) return plan;
  plan.elements = 1;
  plan.src_offset_bytes = src.offset_elements * width_bytes;
  plan.dst_offset_bytes = dst.offset_elements * width_bytes;

  std::array<Plan::Axis, kMaxRank> sorted;
  size_t count = 0;
  for (int i = 0; i < dst.rank; ++i) {
    if (dst.sizes[i] == 1 || dst.strides[i] == 0) continue;
    Plan::Axis& axis = sorted[count++] = {dst.sizes[i], src.strides[i] * width_bytes, dst.strides[i] * width_bytes};
    plan.elements *= axis.extent;
    if (axis.dst_stride_bytes > 0) continue;
    plan.src_offset_bytes += (axis.extent - 1) * axis.src_stride_bytes;
    plan.dst_offset_bytes += (axis.extent - 1) * axis.dst_stride_bytes;
    axis = {axis.extent, -axis.src_stride_bytes, -axis.dst_stride_bytes};
  }
  const std::span axes(sorted.data(), count);
  std::ranges::sort(axes, std::greater{}, &Plan::Axis::dst_stride_bytes);
  for (const Plan::Axis& axis : axes) planning::append(plan, axis);
  planning::finish(plan, planning::Source::kTensor);
  return plan;
}

}  // namespace slicecheck::impl
