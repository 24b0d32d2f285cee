// The element types.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace slicecheck::reference {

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

enum class DtypeKind : uint8_t { kBool, kSigned, kUnsigned, kFloat, kComplex };

struct DtypeRow {
  constexpr DtypeRow(std::string_view its_name, int64_t its_bits, DtypeKind its_kind)
      : name(its_name), bits(its_bits), kind(its_kind) {}

  std::string_view name;
  int64_t bits;
  DtypeKind kind;
};

// In the order of Dtype.
inline constexpr auto kDtypes = std::to_array<DtypeRow>({
    {"bool", 8, DtypeKind::kBool},           {"int8", 8, DtypeKind::kSigned},
    {"int16", 16, DtypeKind::kSigned},       {"int32", 32, DtypeKind::kSigned},
    {"int64", 64, DtypeKind::kSigned},       {"uint8", 8, DtypeKind::kUnsigned},
    {"uint16", 16, DtypeKind::kUnsigned},    {"uint32", 32, DtypeKind::kUnsigned},
    {"uint64", 64, DtypeKind::kUnsigned},    {"float16", 16, DtypeKind::kFloat},
    {"bfloat16", 16, DtypeKind::kFloat},     {"float32", 32, DtypeKind::kFloat},
    {"float64", 64, DtypeKind::kFloat},      {"complex32", 32, DtypeKind::kComplex},
    {"complex64", 64, DtypeKind::kComplex},  {"complex128", 128, DtypeKind::kComplex},
    {"float8_e4m3fn", 8, DtypeKind::kFloat}, {"float8_e5m2", 8, DtypeKind::kFloat},
    {"float8_e8m0", 8, DtypeKind::kFloat},   {"hifloat8", 8, DtypeKind::kFloat},
});
inline constexpr size_t kDtypeCount = kDtypes.size();

template <class Row, size_t kCount>
constexpr std::array<std::string_view, kCount> names_of_rows(const std::array<Row, kCount>& rows) {
  std::array<std::string_view, kCount> names;
  for (size_t i = 0; i < kCount; ++i) names[i] = rows[i].name;
  return names;
}
inline constexpr auto kDtypeNames = names_of_rows(kDtypes);

constexpr const DtypeRow& row_of(Dtype dtype) { return kDtypes[static_cast<size_t>(dtype)]; }
constexpr std::string_view name(Dtype dtype) { return row_of(dtype).name; }
constexpr int64_t width_bytes(Dtype dtype) { return row_of(dtype).bits / 8; }

constexpr bool is_unsigned(Dtype dtype) { return row_of(dtype).kind == DtypeKind::kUnsigned; }
constexpr bool is_integer(Dtype dtype) { return row_of(dtype).kind == DtypeKind::kSigned || is_unsigned(dtype); }
constexpr bool is_complex(Dtype dtype) { return row_of(dtype).kind == DtypeKind::kComplex; }
constexpr bool is_real_float(Dtype dtype) { return row_of(dtype).kind == DtypeKind::kFloat; }
constexpr bool is_float8(Dtype dtype) { return is_real_float(dtype) && row_of(dtype).bits == 8; }

// The type of each part of a complex type. A real type is its own part.
constexpr Dtype part_of(Dtype dtype) {
  if (dtype == Dtype::kComplex32) return Dtype::kFloat16;
  if (dtype == Dtype::kComplex64) return Dtype::kFloat32;
  return dtype == Dtype::kComplex128 ? Dtype::kFloat64 : dtype;
}

// One element, little-endian, with zeros past its width.
using Element = std::array<uint8_t, 16>;

}  // namespace slicecheck::reference
