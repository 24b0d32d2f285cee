// Conversion by the CPU's own casts down to float32, and by shifting bits below it.
#include "impl/front/scalar.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace slicecheck::impl {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint32_t kFloatInfinity = 0x7f800000, kFloatMantissa = 0x007fffff;

struct Minifloat {
  int bits, mantissa_bits, bias;
  uint32_t past_finite, nan;  // `past_finite` is the infinity, or the NaN of a type without one
};
constexpr Minifloat kHalf{16, 10, 15, 0x7c00, 0x7e00}, kBrain{16, 7, 127, 0x7f80, 0x7fc0};
constexpr Minifloat kE4m3{8, 3, 7, 0x7f, 0x7f}, kE5m2{8, 2, 15, 0x7c, 0x7e};

template <class T>
T load(const void* bytes, size_t index = 0) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(bytes) + index * sizeof(T), sizeof(T));
  return value;
}

double widen(const Minifloat& type, uint32_t code) {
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

uint32_t narrow(const Minifloat& type, float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t sign = bits >> 31 << (type.bits - 1), rest = bits & 0x7fffffff;
  if (rest >= kFloatInfinity) return sign | (rest == kFloatInfinity ? type.past_finite : type.nan);
  const int stored = static_cast<int>(rest >> 23), field = std::max(stored, 1) - 127 + type.bias;
  const uint32_t significand = (rest & kFloatMantissa) | (stored > 0 ? kFloatMantissa + 1 : 0);
  const int shift = std::min(23 - type.mantissa_bits + std::max(1 - field, 0), 30);
  const uint32_t kept = (significand + (1U << (shift - 1)) - 1 + ((significand >> shift) & 1U)) >> shift;
  return sign |
         std::min((static_cast<uint32_t>(std::max(field - 1, 0)) << type.mantissa_bits) + kept, type.past_finite);
}

uint32_t narrow_e8m0(float value) {
  const uint32_t rest = std::bit_cast<uint32_t>(value) & 0x7fffffff, half = 1U << 22;
  return rest == half ? 0 : std::min((rest + half) >> 23, 0xffU);  // `half` alone is 2^-127, the value of code 0
}

uint32_t narrow_hifloat8(float value) {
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

Scalar from_unsigned(uint64_t value) { return {Scalar::Kind::kInteger, false, value, static_cast<double>(value)}; }
Scalar from_signed(int64_t value) {
  const auto bits = static_cast<uint64_t>(value);
  return {Scalar::Kind::kInteger, value < 0, value < 0 ? 0 - bits : bits, static_cast<double>(value)};
}
Scalar from_complex(double re, double im) { return {.kind = Scalar::Kind::kComplex, .re = re, .im = im}; }

uint64_t to_integer(const Scalar& value) {
  if (value.integral()) return value.negative ? 0 - value.magnitude : value.magnitude;
  if (value.re >= 0 && value.re < 0x1p64) return static_cast<uint64_t>(value.re);
  return value.re < 0 && value.re >= -0x1p63 ? static_cast<uint64_t>(static_cast<int64_t>(value.re)) : 0;
}

// An integer goes straight to float32: by way of `re` it would be rounded twice.
float to_float(const Scalar& value) {
  if (!value.integral()) return static_cast<float>(value.re);
  return value.negative ? -static_cast<float>(value.magnitude) : static_cast<float>(value.magnitude);
}

std::array<uint64_t, 2> to_words(Type type, const Scalar& value) {
  const float re = to_float(value), im = static_cast<float>(value.im);
  switch (type) {
    case Type::kBool:
      return {value.re != 0 || value.im != 0 ? 1U : 0U};
    case Type::kF16:
      return {narrow(kHalf, re)};
    case Type::kBf16:
      return {narrow(kBrain, re)};
    case Type::kF32:
      return {std::bit_cast<uint32_t>(re)};
    case Type::kF64:
      return {std::bit_cast<uint64_t>(value.re)};
    case Type::kC32:
      return {narrow(kHalf, re) | narrow(kHalf, im) << 16};
    case Type::kC64:
      return {std::bit_cast<uint64_t>(std::array{re, im})};
    case Type::kC128:
      return {std::bit_cast<uint64_t>(value.re), std::bit_cast<uint64_t>(value.im)};
    case Type::kE4m3:
      return {narrow(kE4m3, re)};
    case Type::kE5m2:
      return {narrow(kE5m2, re)};
    case Type::kE8m0:
      return {narrow_e8m0(re)};
    case Type::kHif8:
      return {narrow_hifloat8(re)};
    default:
      return {to_integer(value)};
  }
}

}  // namespace

Scalar load_scalar(Type type, const void* bytes) {
  const auto byte = load<uint8_t>(bytes);
  switch (type) {
    case Type::kBool:
      return {Scalar::Kind::kBool, false, byte != 0 ? 1U : 0U, byte != 0 ? 1.0 : 0.0};
    case Type::kI8:
      return from_signed(load<int8_t>(bytes));
    case Type::kI16:
      return from_signed(load<int16_t>(bytes));
    case Type::kI32:
      return from_signed(load<int32_t>(bytes));
    case Type::kI64:
      return from_signed(load<int64_t>(bytes));
    case Type::kU8:
      return from_unsigned(byte);
    case Type::kU16:
      return from_unsigned(load<uint16_t>(bytes));
    case Type::kU32:
      return from_unsigned(load<uint32_t>(bytes));
    case Type::kU64:
      return from_unsigned(load<uint64_t>(bytes));
    case Type::kF16:
      return {.re = widen(kHalf, load<uint16_t>(bytes))};
    case Type::kBf16:
      return {.re = widen(kBrain, load<uint16_t>(bytes))};
    case Type::kF32:
      return {.re = load<float>(bytes)};
    case Type::kF64:
      return {.re = load<double>(bytes)};
    case Type::kC32:
      return from_complex(widen(kHalf, load<uint16_t>(bytes)), widen(kHalf, load<uint16_t>(bytes, 1)));
    case Type::kC64:
      return from_complex(load<float>(bytes), load<float>(bytes, 1));
    case Type::kC128:
      return from_complex(load<double>(bytes), load<double>(bytes, 1));
    case Type::kE4m3:
      return {.re = widen(kE4m3, byte)};
    case Type::kE5m2:
      return {.re = widen(kE5m2, byte)};
    case Type::kE8m0:
      return {.re = byte == 0xff ? std::numeric_limits<double>::quiet_NaN() : std::ldexp(1.0, byte - 127)};
    case Type::kHif8:
      break;
  }
  return {.re = std::numeric_limits<double>::quiet_NaN()};
}

Pattern make_pattern(Type type, const Scalar& value) {
  auto pattern = std::bit_cast<Pattern>(to_words(type, value));
  const size_t width = width_bytes(type);
  for (size_t i = width; i < pattern.size(); ++i) pattern[i] = pattern[i - width];
  return pattern;
}

}  // namespace slicecheck::impl
