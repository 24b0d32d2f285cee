// The 20 element types.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace slicecheck::reference {

// Dialects name runs of this order, such as "bool to float64".
enum class Dtype : uint8_t {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kFloat16,
  kBfloat16,
  kFloat32,
  kFloat64,
  kComplex32,
  kComplex64,
  kComplex128,
  kFloat8E4m3fn,
  kFloat8E5m2,
  kFloat8E8m0,
  kHifloat8,
};
inline constexpr size_t kDtypeCount = 20;

inline constexpr std::array<std::string_view, kDtypeCount> kDtypeNames{
    "bool",      "int8",       "int16",         "int32",       "int64",       "uint8",   "uint16",
    "uint32",    "uint64",     "float16",       "bfloat16",    "float32",     "float64", "complex32",
    "complex64", "complex128", "float8_e4m3fn", "float8_e5m2", "float8_e8m0", "hifloat8"};

constexpr std::string_view name(Dtype dtype) { return kDtypeNames[static_cast<size_t>(dtype)]; }

constexpr int64_t width_bytes(Dtype dtype) {
  constexpr std::array<int64_t, kDtypeCount> kWidths{1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 4, 8, 16, 1, 1, 1, 1};
  return kWidths[static_cast<size_t>(dtype)];
}

constexpr bool is_integer(Dtype dtype) { return dtype >= Dtype::kInt8 && dtype <= Dtype::kUint64; }
constexpr bool is_unsigned(Dtype dtype) { return dtype >= Dtype::kUint8 && dtype <= Dtype::kUint64; }
constexpr bool is_complex(Dtype dtype) { return dtype >= Dtype::kComplex32 && dtype <= Dtype::kComplex128; }
constexpr bool is_float8(Dtype dtype) { return dtype >= Dtype::kFloat8E4m3fn; }
constexpr bool is_real_float(Dtype dtype) { return dtype >= Dtype::kFloat16 && !is_complex(dtype); }

// The type of each part of a complex type. A real type is its own part.
constexpr Dtype part_of(Dtype dtype) {
  if (dtype == Dtype::kComplex32) return Dtype::kFloat16;
  if (dtype == Dtype::kComplex64) return Dtype::kFloat32;
  return dtype == Dtype::kComplex128 ? Dtype::kFloat64 : dtype;
}

// One element, little-endian, with zeros past its width.
using Element = std::array<uint8_t, 16>;

}  // namespace slicecheck::reference
