#include "impl/systems/operands.h"

namespace slicecheck::systems {

impl::Status check_description(DLDataType dtype, impl::Ints shape) {
  if (!type_of(dtype)) return {"common.dtype: the dtype is unknown"};
  const std::byte never_read{};
  return Operand().read(&kernels::ConstTensor(&never_read, dtype, shape).dlpack());
}

Selection::Selection(const Operand& tensor, DLDataType dtype, const impl::Region& region)
    : dtype_(dtype), rank_(region.output_rank) {
  std::ranges::copy(region.output_shape(), shape_.begin());
  if (std::ranges::count(region.output_shape(), 0) > 0) return;  // an empty tensor's strides are unchecked
  int64_t offset_elements = 0;
  for (int axis = 0; axis < region.rank; ++axis) {
    const impl::Region::Axis& taken = region.axes[axis];
    offset_elements += taken.first * tensor.strides_elements[axis];
    if (taken.count > 1) strides_elements_[taken.output_axis] = taken.step * tensor.strides_elements[axis];
  }
  first_ = tensor.first + offset_elements * tensor.width_bytes;
}

}  // namespace slicecheck::systems
