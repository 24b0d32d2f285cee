#include "impl/front/assign.h"

#include "impl/front/builder.h"

namespace slicecheck::impl {

Status resolve_cann_assign(Ints shape, const Lists& lists, const Masks<int64_t>& masks, Region& region) {
  if ((masks.begin | masks.end | masks.ellipsis | masks.new_axis | masks.shrink) != 0)
    return {"cann-assign.mask: an assignment takes no mask"};
  if (const Status status = check_parallel(shape, lists, lists.int32); !status.ok()) return status;
  const Ints axes = lists.axes.value_or(Ints{});
  if (!axes.empty() && axes.size() != lists.begin.size()) return {"the lists differ in length"};
  for (size_t i = 0; i < lists.begin.size(); ++i) {
    const int64_t axis = axes.empty() ? static_cast<int64_t>(i) : from_back(axes[i], std::ssize(shape));
    if (step_of(lists, i) < 1) return {"cann-assign.stride: a stride must be positive"};
    if (axis == std::ssize(shape) - 1 && step_of(lists, i) != 1)
      return {"cann-assign.last-stride: the last axis needs a stride of 1"};
  }
  return resolve_cann(shape, lists, {}, region);
}

Status resolve_stablehlo_assign(Ints shape, Ints starts, Ints value_shape, Region& region) {
  return resolve_stablehlo(shape, {starts, value_shape}, true, region);
}

Status resolve_cann_gradient(Ints shape, const Lists& lists, const Masks<int64_t>& masks, Region& region) {
  if (lists.axes && !lists.axes->empty()) return {"cann-gradient.axes: a gradient takes no axes"};
  return resolve_tf(shape, lists, masks, region);
}

Status fit_value(Fit fit, Ints selection_shape, View& value) {
  if (fit == Fit::kExact) {
    if (std::ranges::equal(value.shape(), selection_shape)) return {};
    return {"the value's shape is not the slice's"};
  }
  const int rank = static_cast<int>(selection_shape.size()), extra = value.rank - rank;
  const bool checked = fit == Fit::kBroadcast || std::ranges::count(selection_shape, 0) == 0;
  std::array<int64_t, kMaxOutputRank> strides;
  std::fill_n(strides.begin(), rank, 0);
  for (int axis = 0; checked && axis < value.rank; ++axis) {
    if (value.sizes[axis] == 1) continue;
    if (axis < extra || value.sizes[axis] != selection_shape[axis - extra])
      return {"the value cannot be broadcast to the slice"};
    strides[axis - extra] = value.strides[axis];
  }
  value.rank = rank;
  std::ranges::copy(selection_shape, value.sizes.begin());
  std::copy_n(strides.begin(), rank, value.strides.begin());
  return {};
}

}  // namespace slicecheck::impl
