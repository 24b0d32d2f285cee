#include "impl/plan.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace slicecheck::impl::planning {

void plan_strided_fill(Ints shape, Ints strides_elements, Plan& plan) {
  if (std::ranges::find(shape, 0) != shape.end()) return;

  std::array<Plan::Axis, kMaxRank> sorted;
  size_t count = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1 || strides_elements[axis] == 0) continue;
    const int64_t stride_bytes = strides_elements[axis] * plan.width_bytes;
    if (stride_bytes < 0) plan.dst_offset_bytes += (shape[axis] - 1) * stride_bytes;
    sorted[count++] = {shape[axis], 0, std::abs(stride_bytes)};
  }
  const std::span axes(sorted.data(), count);
  std::ranges::sort(axes, std::greater{}, &Plan::Axis::dst_stride_bytes);
  for (const Plan::Axis& axis : axes) append(plan, axis);
  finish(plan, Source::kPattern);
}

}  // namespace slicecheck::impl::planning
