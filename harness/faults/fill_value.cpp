// The kernel library checks and converts the value. Each fault then converts it again in its own way.
#include "harness/faults/fill_value.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>

#include "harness/backends/support.h"
#include "harness/faults/cache.h"
#include "harness/faults/fault.h"
#include "impl/front/fill.h"
#include "impl/front/scalar.h"

namespace slicecheck::faults {
namespace {

using impl::Scalar;
using impl::Type;

bool is_signed(Type type) { return type >= Type::kI8 && type <= Type::kI64; }

Scalar real(double value) { return {.re = value}; }

// The scalar as float32, with its bits changed.
Scalar change_float_bits(const Scalar& value, uint32_t keep, uint32_t set) {
  const auto bits = std::bit_cast<std::array<uint32_t, 4>>(impl::make_pattern(Type::kF32, value))[0];
  return real(std::bit_cast<float>((bits & keep) | set));
}

// The value as a faulty conversion sees it, if one applies.
std::optional<Scalar> misread(Type type, const Scalar& value) {
  const bool finite = std::isfinite(value.re);
  if (on(kFloat64ViaFloat32) && type == Type::kF64) return change_float_bits(value, ~0U, 0);
  if (on(kIntegerViaDouble) && type == Type::kI64 && value.integral()) return real(value.re);
  if (on(kIntegerRoundedTwice) && type == Type::kF32 && value.integral()) return real(value.re);
  if (on(kBfloat16Truncated) && type == Type::kBf16 && finite) return change_float_bits(value, 0xffff0000U, 0);
  if (on(kFloat16TiesAway) && type == Type::kF16 && std::fabs(value.re) >= 0x1p-14 && std::fabs(value.re) < 65536) {
    return change_float_bits(value, ~0U, 1);  // the lowest bit moves nothing but a tie
  }
  if (on(kBoolIgnoresImaginary) && type == Type::kBool) return real(value.re);
  if (on(kNegativeFractionFloored) && is_signed(type) && !value.integral()) return real(std::floor(value.re));
  if (on(kFillNegativeZeroCleared) && value.re == 0 && value.im == 0) return real(0);
  return std::nullopt;
}

Converted convert(const slicecheck_call& call) {
  const impl::FillTarget target{static_cast<Type>(call.dtype), backends::shape_of(call.tensor),
                                backends::strides_of(call.tensor)};
  const impl::FillValue value{static_cast<Type>(call.fill->value_dtype), call.fill->value,
                              backends::if_given(call.fill->value_shape)};
  Converted result;
  result.error = impl::resolve_torch_fill(target, value, result.pattern).error;
  if (result.error != nullptr) return result;

  const int width = impl::width_bytes(target.type);
  const Scalar scalar = impl::load_scalar(value.type, value.bytes);
  if (on(kLeastIntegerRejected) && !value.tensor_shape && is_signed(target.type) &&
      scalar.magnitude >> (8 * width - 1) != 0) {
    return {"the value overflows the target"};
  }
  if (on(kSameWidthTensorUnconverted) && value.tensor_shape && impl::width_bytes(value.type) == width) {
    for (size_t at = 0; at < result.pattern.size(); at += width) std::memcpy(&result.pattern[at], value.bytes, width);
  } else if (const std::optional<Scalar> wrong = misread(target.type, scalar)) {
    result.pattern = impl::make_pattern(target.type, *wrong);
  }
  return result;
}

}  // namespace

Converted convert_value(const slicecheck_call& call) {
  const slicecheck_fill_args& args = *call.fill;
  if (args.value_shape.given != 0) return convert(call);  // whether a tensor is valid depends on the target's view
  static Cache<Converted> cache;
  static Key key;
  std::array<int64_t, 2> words{};
  std::memcpy(words.data(), args.value, impl::width_bytes(static_cast<Type>(args.value_dtype)));
  key.assign({call.dtype, on(kValueKeyOmitsDtype) ? 0 : args.value_dtype, words[0],
              on(kValueKeyOmitsImaginary) ? 0 : words[1]});
  return cache.get(key, [&] { return convert(call); });
}

}  // namespace slicecheck::faults
