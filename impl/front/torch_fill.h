// PyTorch's rules for a fill, inline for callers whose tiny fills count.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "impl/front/fill.h"
#include "impl/front/scalar.h"

namespace slicecheck::impl::torch_fill {

inline bool is_signed(Type type) { return type >= Type::kI8 && type <= Type::kI64; }
inline bool is_integer(Type type) { return type >= Type::kI8 && type <= Type::kU64; }
inline bool is_complex(Type type) { return type >= Type::kC32 && type <= Type::kC128; }

inline bool fits_integer(Type type, const Scalar& value) {
  const int digits = 8 * width_bytes(type) - (is_signed(type) ? 1 : 0);
  const uint64_t max = ~uint64_t{0} >> (64 - digits);
  if (value.integral()) return value.magnitude <= max + (is_signed(type) && value.negative ? 1 : 0);
  const double past_max = 2 * static_cast<double>(uint64_t{1} << (digits - 1));
  return value.re < past_max && value.re >= (is_signed(type) ? -past_max : 0);
}

inline double greatest_float(Type type) {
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

inline bool torch_accepts(Type type, const Scalar& value) {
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

inline bool is_broadcast(const FillTarget& target) {
  if (std::ranges::find(target.shape, 0) != target.shape.end()) return false;
  for (size_t axis = 0; axis < target.shape.size(); ++axis) {
    if (target.strides_elements[axis] == 0 && target.shape[axis] > 1) return true;
  }
  return false;
}

inline Status convert(Type type, const Scalar& scalar, bool checked, Pattern& pattern) {
  if (checked && !torch_accepts(type, scalar)) return {"torch-fill.fit: the value overflows the target"};
  const bool saturates = type == Type::kE4m3 && std::fabs(scalar.re) > 448;
  pattern = make_pattern(type, saturates ? Scalar{.re = std::copysign(448.0, scalar.re)} : scalar);
  return {};
}

// Whether the value is one of Python's two kinds of number, and nothing but its size can make the call invalid.
inline bool is_plain(const FillTarget& target, const FillValue& value) {
  return (value.type == Type::kI64 || value.type == Type::kF64) && !value.tensor_shape &&
         target.shape.size() <= kMaxRank && target.type != Type::kHif8;
}

// Each kind gets a copy of the code, from which the other kinds fold away.
inline Status resolve_plain(Type type, const FillValue& value, Pattern& pattern) {
  if (value.type == Type::kI64) return convert(type, load_scalar(Type::kI64, value.bytes), true, pattern);
  return convert(type, load_scalar(Type::kF64, value.bytes), true, pattern);
}

}  // namespace slicecheck::impl::torch_fill
