// Floats narrower than float32, by shifting bits.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace slicecheck::impl::scalars {

inline constexpr uint32_t kFloatInfinity = 0x7f800000, kFloatMantissa = 0x007fffff;

struct Minifloat {
  int bits, mantissa_bits, bias;
  uint32_t past_finite, nan;  // `past_finite` is the infinity, or the NaN of a type without one
};
inline constexpr Minifloat kHalf{16, 10, 15, 0x7c00, 0x7e00}, kBrain{16, 7, 127, 0x7f80, 0x7fc0};
inline constexpr Minifloat kE4m3{8, 3, 7, 0x7f, 0x7f}, kE5m2{8, 2, 15, 0x7c, 0x7e};

inline double widen(const Minifloat& type, uint32_t code) {
  const uint32_t sign = code >> (type.bits - 1), rest = code - (sign << (type.bits - 1));
  double value = std::numeric_limits<double>::quiet_NaN();
  if (rest < type.past_finite) {
    // In a float64's fields the code reads as its value times 2^(bias - 1023), subnormals included.
    value = std::ldexp(std::bit_cast<double>(uint64_t{rest} << (52 - type.mantissa_bits)), 1023 - type.bias);
  } else if (rest == type.past_finite && rest != type.nan) {
    value = std::numeric_limits<double>::infinity();
  }
  return sign != 0 ? -value : value;
}

inline uint32_t narrow(const Minifloat& type, float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t sign = bits >> 31 << (type.bits - 1), rest = bits & 0x7fffffff;
  if (rest >= kFloatInfinity) return sign | (rest == kFloatInfinity ? type.past_finite : type.nan);
  // In the normal range, only the bias changes, and a carry from the rounding raises the exponent.
  const uint32_t bias_gap = static_cast<uint32_t>(127 - type.bias) << 23;
  if (const int dropped = 23 - type.mantissa_bits; rest > bias_gap + kFloatMantissa) {
    const uint32_t rounded = rest - bias_gap + (1U << (dropped - 1)) - 1 + (rest >> dropped & 1U);
    return sign | std::min(rounded >> dropped, type.past_finite);
  }
  const int stored = static_cast<int>(rest >> 23), field = std::max(stored, 1) - 127 + type.bias;
  const uint32_t significand = (rest & kFloatMantissa) | (stored > 0 ? kFloatMantissa + 1 : 0);
  const int shift = std::min(23 - type.mantissa_bits + 1 - field, 30);
  return sign | (significand + (1U << (shift - 1)) - 1 + ((significand >> shift) & 1U)) >> shift;
}

inline uint32_t narrow_e8m0(float value) {
  const uint32_t rest = std::bit_cast<uint32_t>(value) & 0x7fffffff, half = 1U << 22;
  return rest == half ? 0 : std::min((rest + half) >> 23, 0xffU);  // `half` alone is 2^-127, the value of code 0
}

inline uint32_t narrow_hifloat8(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t sign = bits >> 31 << 7;
  uint32_t rest = bits & 0x7fffffff;
  if (rest > kFloatInfinity) return 0x80;
  const auto exponent = [&] { return static_cast<int>(rest >> 23) - 127; };
  const auto exponent_bits = [&] {
    return static_cast<int>(std::bit_width(static_cast<uint32_t>(std::abs(exponent()))));
  };
  const auto mantissa_bits = [&] { return std::clamp(5 - exponent_bits(), 0, 3); };
  if (exponent() < -23) return 0;
  const int dropped = 23 - mantissa_bits();
  rest = (rest + (1U << (dropped - 1))) >> dropped << dropped;  // half away from zero; a carry raises the exponent
  if (rest >= std::bit_cast<uint32_t>(49152.0F)) return sign | 0x6f;
  if (exponent() < -15) return sign | static_cast<uint32_t>(std::max(exponent() + 23, 1));

  constexpr std::array<uint32_t, 5> kPrefix{0x08, 0x10, 0x20, 0x40, 0x60};
  const auto size = static_cast<uint32_t>(std::abs(exponent()));
  const uint32_t field = exponent() < 0 ? size : size - std::bit_floor(size);  // the sign replaces the leading 1
  return sign | kPrefix[exponent_bits()] | field << mantissa_bits() | (rest & kFloatMantissa) >> (23 - mantissa_bits());
}

}  // namespace slicecheck::impl::scalars
