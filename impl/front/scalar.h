// A fill value, read from one type and written as another, by the CPU's own casts down to float32. It is all inline,
// because a small fill takes less time than a few calls would.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "impl/front/minifloat.h"
#include "impl/types.h"

namespace slicecheck::impl {

struct Scalar {
  enum class Kind : uint8_t { kBool, kInteger, kReal, kComplex };
  Kind kind = Kind::kReal;
  bool negative = false;  // with `magnitude`, a bool or an integer
  uint64_t magnitude = 0;
  double re = 0, im = 0;  // any kind; an integer is rounded here

  bool integral() const { return kind <= Kind::kInteger; }
};

namespace scalars {

static_assert(std::endian::native == std::endian::little);

template <class T>
T load(const void* bytes, size_t index = 0) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(bytes) + index * sizeof(T), sizeof(T));
  return value;
}

inline Scalar from_unsigned(uint64_t value) {
  return {Scalar::Kind::kInteger, false, value, static_cast<double>(value)};
}
inline Scalar from_signed(int64_t value) {
  const auto bits = static_cast<uint64_t>(value);
  return {Scalar::Kind::kInteger, value < 0, value < 0 ? 0 - bits : bits, static_cast<double>(value)};
}
inline Scalar from_complex(double re, double im) { return {.kind = Scalar::Kind::kComplex, .re = re, .im = im}; }

inline uint64_t to_integer(const Scalar& value) {
  if (value.integral()) return value.negative ? 0 - value.magnitude : value.magnitude;
  if (value.re >= 0 && value.re < 0x1p64) return static_cast<uint64_t>(value.re);
  return value.re < 0 && value.re >= -0x1p63 ? static_cast<uint64_t>(static_cast<int64_t>(value.re)) : 0;
}

// An integer goes straight to float32: by way of `re` it would be rounded twice.
inline float to_float(const Scalar& value) {
  if (!value.integral()) return static_cast<float>(value.re);
  return value.negative ? -static_cast<float>(value.magnitude) : static_cast<float>(value.magnitude);
}

// The low bits of `word`, repeated to 16 bytes.
template <class Element>
std::array<uint64_t, 2> repeated(uint64_t word) {
  word = static_cast<Element>(word) * (~uint64_t{0} / std::numeric_limits<Element>::max());
  return {word, word};
}

inline std::array<uint64_t, 2> to_words(Type type, const Scalar& value) {
  const float re = to_float(value), im = static_cast<float>(value.im);
  switch (type) {
    case Type::kBool:
      return repeated<uint8_t>(value.re != 0 || value.im != 0 ? 1U : 0U);
    case Type::kI8:
    case Type::kU8:
      return repeated<uint8_t>(to_integer(value));
    case Type::kI16:
    case Type::kU16:
      return repeated<uint16_t>(to_integer(value));
    case Type::kI32:
    case Type::kU32:
      return repeated<uint32_t>(to_integer(value));
    case Type::kF16:
      return repeated<uint16_t>(narrow(kHalf, re));
    case Type::kBf16:
      return repeated<uint16_t>(narrow(kBrain, re));
    case Type::kF32:
      return repeated<uint32_t>(std::bit_cast<uint32_t>(re));
    case Type::kF64:
      return repeated<uint64_t>(std::bit_cast<uint64_t>(value.re));
    case Type::kC32:
      return repeated<uint32_t>(narrow(kHalf, re) | narrow(kHalf, im) << 16);
    case Type::kC64:
      return repeated<uint64_t>(std::bit_cast<uint64_t>(std::array{re, im}));
    case Type::kC128:
      return {std::bit_cast<uint64_t>(value.re), std::bit_cast<uint64_t>(value.im)};
    case Type::kE4m3:
      return repeated<uint8_t>(narrow(kE4m3, re));
    case Type::kE5m2:
      return repeated<uint8_t>(narrow(kE5m2, re));
    case Type::kE8m0:
      return repeated<uint8_t>(narrow_e8m0(re));
    case Type::kHif8:
      return repeated<uint8_t>(narrow_hifloat8(re));
    default:
      return repeated<uint64_t>(to_integer(value));
  }
}

}  // namespace scalars

// Any type but hifloat8, which no dialect takes as a value.
inline Scalar load_scalar(Type type, const void* bytes) {
  using namespace scalars;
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

// Floats narrower than float32 are rounded to float32 first. Integers wrap; a float that no 64-bit integer holds gives
// 0.
inline Pattern make_pattern(Type type, const Scalar& value) {
  return std::bit_cast<Pattern>(scalars::to_words(type, value));
}

}  // namespace slicecheck::impl
