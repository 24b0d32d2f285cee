#include "impl/systems/operands.h"

namespace slicecheck::systems {

std::optional<impl::Type> type_of(DLDataType dtype) {
  using enum impl::Type;
  // The types of one code follow each other.
  const auto among = [dtype](impl::Type first, impl::Type last) -> std::optional<impl::Type> {
    for (auto type = first; type <= last; type = static_cast<impl::Type>(static_cast<int>(type) + 1)) {
      if (dtype.lanes == 1 && dtype.bits == 8 * impl::width_bytes(type)) return type;
    }
    return std::nullopt;
  };
  switch (dtype.code) {
    case kDLBool:
      return among(kBool, kBool);
    case kDLInt:
      return among(kI8, kI64);
    case kDLUInt:
      return among(kU8, kU64);
    case kDLFloat:
      return among(kF16, kF64);  // float16 comes before bfloat16, which is therefore never found
    case kDLBfloat:
      return among(kBf16, kBf16);
    case kDLComplex:
      return among(kC32, kC128);
    case kDLFloat8_e4m3fn:
      return among(kE4m3, kE4m3);
    case kDLFloat8_e5m2:
      return among(kE5m2, kE5m2);
    case kDLFloat8_e8m0fnu:
      return among(kE8m0, kE8m0);
    case kDLOpaqueHandle:
      return dtype.lanes == 1 && dtype.bits == 8 ? std::optional(kHif8) : std::nullopt;
    default:
      return std::nullopt;
  }
}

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
