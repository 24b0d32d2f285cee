#include "impl/front/fill.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "impl/front/scalar.h"

namespace slicecheck::impl {
namespace {

bool is_signed(Type type) { return type >= Type::kI8 && type <= Type::kI64; }
bool is_wide_unsigned(Type type) { return type >= Type::kU16 && type <= Type::kU64; }
bool is_integer(Type type) { return type >= Type::kI8 && type <= Type::kU64; }
bool is_complex(Type type) { return type >= Type::kC32 && type <= Type::kC128; }

bool fits_integer(Type type, const Scalar& value) {
  const int digits = 8 * width_bytes(type) - (is_signed(type) ? 1 : 0);
  const uint64_t max = ~uint64_t{0} >> (64 - digits);
  if (value.integral()) return value.magnitude <= max + (is_signed(type) && value.negative ? 1 : 0);
  const double past_max = 2 * static_cast<double>(uint64_t{1} << (digits - 1));
  return std::ceil(value.re) < past_max && value.re >= (is_signed(type) ? -past_max : 0);
}

double greatest_float(Type type) {
  switch (type) {
    case Type::kF16:
      return 65504;
    case Type::kBf16:
      return 0x1.fep127;
    case Type::kE4m3:
      return 448;
    case Type::kE5m2:
      return 57344;
    case Type::kF64:
    case Type::kC128:
      return std::numeric_limits<double>::max();
    default:
      return std::numeric_limits<float>::max();
  }
}

bool torch_accepts(Type type, const Scalar& value) {
  if (type == Type::kBool || value.kind == Scalar::Kind::kBool) return true;
  if (!is_complex(type) && value.im != 0) return false;
  if (is_integer(type)) return fits_integer(type, value);
  if (type == Type::kE8m0) {
    return value.integral() || (value.kind == Scalar::Kind::kReal && !(value.re < 0x1p-127 || value.re > 0x1p127));
  }
  if (value.integral() && greatest_float(type) > 0x1p64) return true;
  const auto overflows = [type](double part) {
    return std::isinf(part) ? type == Type::kE4m3 : std::fabs(part) > greatest_float(type);
  };
  return !overflows(value.re) && !overflows(value.im);
}

bool is_broadcast(const FillTarget& target) {
  if (std::ranges::find(target.shape, 0) != target.shape.end()) return false;
  for (size_t axis = 0; axis < target.shape.size(); ++axis) {
    if (target.strides_elements[axis] == 0 && target.shape[axis] > 1) return true;
  }
  return false;
}

}  // namespace

[[gnu::flatten]] Status resolve_torch_fill(const FillTarget& target, const FillValue& value, Pattern& pattern) {
  if (target.shape.size() > kMaxRank) return {"the rank is above 16"};
  if (target.type == Type::kHif8 || value.type == Type::kHif8) return {"common.dtype: PyTorch has no hifloat8"};
  if (value.tensor_shape) {
    if (!value.tensor_shape->empty()) return {"torch-fill.value-shape: the value must have rank 0"};
    if (is_broadcast(target)) return {"torch-fill.broadcast: elements of the target share memory"};
  }
  const auto convert = [&](Type value_type) -> Status {
    const Scalar scalar = load_scalar(value_type, value.bytes);
    if (!value.tensor_shape && !torch_accepts(target.type, scalar))
      return {"torch-fill.fit: the value overflows the target"};
    pattern = make_pattern(target.type, scalar);
    return {};
  };
  // Python's two kinds of number each get a copy of the code, from which the other kinds fold away.
  if (value.type == Type::kI64) return convert(Type::kI64);
  return value.type == Type::kF64 ? convert(Type::kF64) : convert(value.type);
}

Status resolve_cann_fill(const FillTarget& target, const FillValue& value, Pattern& pattern) {
  if (target.shape.size() > 8) return {"cann-fill.rank: at most 8 dimensions are supported"};
  if (target.type == Type::kC32) return {"cann-fill.dtype: complex32 cannot be filled"};
  if (value.type == Type::kHif8) return {"cann-fill.value-dtype: the value cannot be hifloat8"};
  if (value.tensor_shape) {
    const Ints shape = *value.tensor_shape;
    if (shape.size() > 1 || (shape.size() == 1 && shape[0] != 1))
      return {"cann-fill.value-shape: the value must be [] or [1]"};
    if (is_wide_unsigned(target.type)) return {"cann-fill.tensor-into-unsigned: this target needs a scalar"};
  } else if (value.type != target.type && (is_wide_unsigned(target.type) || is_wide_unsigned(value.type))) {
    return {"cann-fill.promotion: uint16, uint32 and uint64 go only with themselves"};
  }
  pattern = make_pattern(target.type, load_scalar(value.type, value.bytes));
  return {};
}

}  // namespace slicecheck::impl
