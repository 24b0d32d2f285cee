// The table of dialects.
#pragma once

#include <array>
#include <string_view>

#include "reference/call.h"
#include "reference/trace.h"

namespace slicecheck::reference {

extern const Semantics kNumpySlice, kTorchSlice, kTfSlice, kCannSlice, kOnnxSlice, kInfinitensorSlice, kOpenvinoSlice,
    kCldnnSlice, kAclSlice, kStablehloSlice;

struct DialectRow {
  std::string_view name;
  const Semantics& slice;
  int index_bits;  // 32 if its indices are never wider
  bool (&has_dtype)(Dtype dtype);
};

// In the order of Dialect.
inline constexpr auto kDialects = std::to_array<DialectRow>({
    {"numpy", kNumpySlice, 64, *[](Dtype) { return true; }},
    {"torch", kTorchSlice, 64, *[](Dtype dtype) { return dtype != Dtype::kHifloat8; }},
    {"tf", kTfSlice, 64,
     *[](Dtype dtype) {
       return dtype != Dtype::kComplex32 && dtype != Dtype::kFloat8E8m0 && dtype != Dtype::kHifloat8;
     }},
    {"cann", kCannSlice, 64, *[](Dtype) { return true; }},
    {"onnx", kOnnxSlice, 64, *[](Dtype dtype) { return dtype != Dtype::kComplex32 && !is_float8(dtype); }},
    {"infinitensor", kInfinitensorSlice, 32, *[](Dtype dtype) { return !is_complex(dtype) && !is_float8(dtype); }},
    {"openvino", kOpenvinoSlice, 64, *[](Dtype dtype) { return !is_complex(dtype) && dtype != Dtype::kHifloat8; }},
    {"cldnn", kCldnnSlice, 32, *[](Dtype dtype) { return dtype == Dtype::kFloat16 || dtype == Dtype::kFloat32; }},
    {"acl", kAclSlice, 32,
     *[](Dtype dtype) {
       return is_integer(dtype) || (is_real_float(dtype) && !is_float8(dtype) && dtype != Dtype::kBfloat16);
     }},
    {"stablehlo", kStablehloSlice, 64,
     *[](Dtype dtype) { return dtype != Dtype::kComplex32 && dtype != Dtype::kHifloat8; }},
});
inline constexpr size_t kDialectCount = kDialects.size();
inline constexpr auto kDialectNames = names_of_rows(kDialects);

constexpr const DialectRow& row_of(Dialect dialect) { return kDialects[static_cast<size_t>(dialect)]; }
constexpr std::string_view name(Dialect dialect) { return kDialectNames[static_cast<size_t>(dialect)]; }
inline bool has_int32_indices(const Call& call) {
  return call.slice.int32_indices || row_of(call.dialect).index_bits == 32;
}
inline bool has_dtype(Dialect dialect, Dtype dtype) { return row_of(dialect).has_dtype(dtype); }

}  // namespace slicecheck::reference
