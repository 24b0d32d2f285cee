// Conversion by arithmetic on exact values. The kernels convert by moving bits.
#include "reference/fill/number.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace slicecheck::reference {
namespace {

constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();

// A sign, an exponent and a mantissa, with subnormals.
struct Format {
  int exponent_bits, mantissa_bits;
  bool has_infinity = true;

  int min_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  uint64_t sign() const { return uint64_t{1} << (exponent_bits + mantissa_bits); }
  uint64_t nan() const { return sign() - (has_infinity ? uint64_t{1} << (mantissa_bits - 1) : 1); }
  // The code that follows the greatest finite one.
  uint64_t overflow() const { return has_infinity ? sign() - (uint64_t{1} << mantissa_bits) : nan(); }
};

const Format& format_of(Dtype dtype) {
  static constexpr Format kFloat16{5, 10}, kBfloat16{8, 7}, kFloat32{8, 23}, kFloat64{11, 52}, kE4m3{4, 3, false},
      kE5m2{5, 2};
  if (dtype == Dtype::kFloat16) return kFloat16;
  if (dtype == Dtype::kBfloat16) return kBfloat16;
  if (dtype == Dtype::kFloat32) return kFloat32;
  if (dtype == Dtype::kFloat8E4m3fn) return kE4m3;
  return dtype == Dtype::kFloat8E5m2 ? kE5m2 : kFloat64;
}

Real decode_float(const Format& format, uint64_t code) {
  const uint64_t magnitude = code & (format.sign() - 1), one = uint64_t{1} << format.mantissa_bits;
  const Real sign = code == magnitude ? 1 : -1;
  if (magnitude >= format.overflow())
    return format.has_infinity && magnitude == format.overflow() ? sign * kInfinity : kNan;
  const int field = static_cast<int>(magnitude / one);
  const uint64_t significand = field == 0 ? magnitude : one + magnitude % one;
  const int exponent = format.min_exponent() + std::max(field - 1, 0);
  return sign * std::ldexp(static_cast<double>(significand), exponent - format.mantissa_bits);  // exact: none is wider
}

uint64_t encode_float(const Format& format, Real value) {
  if (std::isnan(value)) return format.nan();
  const uint64_t sign = std::signbit(value) ? format.sign() : 0;
  if (value == 0) return sign;
  if (std::isinf(value)) return sign | format.overflow();
  const int exponent = std::max(std::ilogb(value), format.min_exponent());
  const Real significand = std::rint(std::scalbn(std::fabs(value), format.mantissa_bits - exponent));  // ties to even
  // Codes count up through the binades, so a significand that rounded up to the next one carries by itself.
  const uint64_t code = (static_cast<uint64_t>(exponent - format.min_exponent()) << format.mantissa_bits) +
                        static_cast<uint64_t>(significand);
  return sign | std::min(code, format.overflow());
}

uint64_t encode_e8m0(Real value) {
  const Real magnitude = std::fabs(value);
  if (!std::isfinite(magnitude)) return 0xff;
  if (magnitude <= 0x1p-127L) return 0;
  if (magnitude <= 0x1p-126L) return 1;
  const int exponent = std::ilogb(magnitude);
  return std::min(exponent + 127 + (std::scalbn(magnitude, -exponent) >= 1.5L ? 1 : 0), 0xff);
}

constexpr uint64_t kHifloat8Infinity = 0x6f, kHifloat8Nan = 0x80;

// The value of a code's low seven bits, with the infinity at the 1.5 * 2^15 whose place it takes.
Real hifloat8_magnitude(unsigned code) {
  if (code < 0x08) return code == 0 ? 0 : std::scalbn(1.0L, static_cast<int>(code) - 23);
  const int exponent_bits = code >= 0x60 ? 4 : code >= 0x40 ? 3 : code >= 0x20 ? 2 : code >= 0x10 ? 1 : 0;
  const int mantissa_bits = std::min(3, 5 - exponent_bits);
  int exponent = 0;
  if (exponent_bits > 0) {
    const unsigned field = code >> mantissa_bits, lead = 1U << (exponent_bits - 1);
    exponent = static_cast<int>(lead + field % lead) * ((field & lead) != 0 ? -1 : 1);
  }
  const unsigned one = 1U << mantissa_bits;
  return std::scalbn(static_cast<Real>(one + code % one), exponent - mantissa_bits);
}

Real decode_hifloat8(uint64_t code) {
  if (code == kHifloat8Nan) return kNan;
  const Real magnitude = code % 0x80 == kHifloat8Infinity ? kInfinity : hifloat8_magnitude(code % 0x80);
  return code < 0x80 ? magnitude : -magnitude;
}

// Code order is not value order, so it tries them all. A tie goes away from zero.
uint64_t encode_hifloat8(Real value) {
  if (std::isnan(value)) return kHifloat8Nan;
  static const auto kMagnitudes = [] {
    std::array<Real, 0x80> all{};
    for (unsigned code = 0; code < all.size(); ++code) all[code] = hifloat8_magnitude(code);
    return all;
  }();
  const Real wanted = std::min(std::fabs(value), kMagnitudes[kHifloat8Infinity]);
  uint64_t below = 0, above = kHifloat8Infinity;
  for (uint64_t code = 0; code < kMagnitudes.size(); ++code) {
    if (kMagnitudes[code] <= wanted && kMagnitudes[code] > kMagnitudes[below]) below = code;
    if (kMagnitudes[code] >= wanted && kMagnitudes[code] < kMagnitudes[above]) above = code;
  }
  const uint64_t nearest = 2 * wanted >= kMagnitudes[below] + kMagnitudes[above] ? above : below;
  return nearest != 0 && value < 0 ? nearest + 0x80 : nearest;
}

Real decode_real(Dtype dtype, uint64_t code) {
  if (dtype == Dtype::kBool) return code != 0 ? 1 : 0;
  if (is_integer(dtype)) {
    const auto value = static_cast<Real>(code);
    return value > greatest(dtype) ? value + 2 * lowest(dtype) : value;
  }
  if (dtype == Dtype::kFloat8E8m0) return code == 0xff ? kNan : std::scalbn(1.0L, static_cast<int>(code) - 127);
  return dtype == Dtype::kHifloat8 ? decode_hifloat8(code) : decode_float(format_of(dtype), code);
}

uint64_t encode_real(Dtype dtype, Real value) {
  if (is_integer(dtype)) return value < 0 ? -static_cast<uint64_t>(-value) : static_cast<uint64_t>(value);
  if (dtype == Dtype::kFloat8E8m0) return encode_e8m0(value);
  return dtype == Dtype::kHifloat8 ? encode_hifloat8(value) : encode_float(format_of(dtype), value);
}

uint64_t read_part(Dtype dtype, const Element& element, int64_t part) {
  const int64_t width = width_bytes(part_of(dtype));
  uint64_t code = 0;
  for (int64_t i = 0; i < width; ++i) code |= uint64_t{element[part * width + i]} << (8 * i);
  return code;
}

void write_part(Dtype dtype, Element& element, int64_t part, uint64_t code) {
  const int64_t width = width_bytes(part_of(dtype));
  for (int64_t i = 0; i < width; ++i) element.at(part * width + i) = static_cast<uint8_t>(code >> (8 * i));
}

}  // namespace

Real greatest(Dtype dtype) {
  if (dtype == Dtype::kBool) return 1;
  if (is_integer(dtype))
    return static_cast<Real>(~uint64_t{0} >> (64 - 8 * width_bytes(dtype) + (is_unsigned(dtype) ? 0 : 1)));
  if (dtype == Dtype::kFloat8E8m0) return 0x1p127L;
  if (dtype == Dtype::kHifloat8) return 0x1p15L;
  return decode_float(format_of(dtype), format_of(dtype).overflow() - 1);
}

Real lowest(Dtype dtype) {
  if (dtype == Dtype::kBool || is_unsigned(dtype)) return 0;
  if (dtype == Dtype::kFloat8E8m0) return 0x1p-127L;
  return is_integer(dtype) ? -greatest(dtype) - 1 : -greatest(dtype);
}

Number decode(Dtype dtype, const Element& element) {
  const Dtype part = part_of(dtype);
  return {decode_real(part, read_part(dtype, element, 0)),
          is_complex(dtype) ? decode_real(part, read_part(dtype, element, 1)) : 0};
}

Element encode(Dtype dtype, Number number) {
  Element element{};
  if (dtype == Dtype::kBool) {
    element[0] = number.re != 0 || number.im != 0 ? 1 : 0;
    return element;
  }
  write_part(dtype, element, 0, encode_real(part_of(dtype), number.re));
  if (is_complex(dtype)) write_part(dtype, element, 1, encode_real(part_of(dtype), number.im));
  return element;
}

bool truncates_into(Dtype dtype, Real value) {
  return std::trunc(value) >= lowest(dtype) && std::trunc(value) <= greatest(dtype);
}

bool same_element(Dtype dtype, const Element& a, const Element& b) {
  for (int64_t part = 0; part < (is_complex(dtype) ? 2 : 1); ++part) {
    const uint64_t x = read_part(dtype, a, part), y = read_part(dtype, b, part);
    if (x != y && !(std::isnan(decode_real(part_of(dtype), x)) && std::isnan(decode_real(part_of(dtype), y))))
      return false;
  }
  return true;
}

std::optional<Element> hold(Dtype dtype, Number value) {
  if (value.im != 0 && !is_complex(dtype)) return std::nullopt;
  if (is_integer(dtype) && !truncates_into(dtype, value.re)) return std::nullopt;
  // The second pass gives a NaN its one spelling, so that a case equals what its file reads back as.
  return encode(dtype, rounded(dtype, value));
}

}  // namespace slicecheck::reference
