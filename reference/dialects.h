// The table of dialects.
#pragma once

#include <array>
#include <string_view>

#include "reference/call.h"
#include "reference/ruling.h"

namespace slicecheck::reference {

// One dialect's rules for one op. resolve() has checked the dtype and the indices' width.
using Rules = Ruling(const Call& call);
Rules slice_numpy, slice_torch, slice_tf, slice_cann, slice_onnx, slice_infinitensor, slice_openvino, slice_cldnn,
    slice_acl, slice_stablehlo, fill_cann, fill_torch;

struct DialectRow {
  std::string_view name;
  Rules& slice;
  Rules* fill;     // null if it has none
  int index_bits;  // 32 if its indices are never wider
  bool (&has_dtype)(Dtype dtype);
};

// In the order of Dialect.
inline constexpr auto kDialects = std::to_array<DialectRow>({
    {"numpy", slice_numpy, nullptr, 64, *[](Dtype) { return true; }},
    {"torch", slice_torch, fill_torch, 64, *[](Dtype dtype) { return dtype != Dtype::kHifloat8; }},
    {"tf", slice_tf, nullptr, 64,
     *[](Dtype dtype) {
       return dtype != Dtype::kComplex32 && dtype != Dtype::kFloat8E8m0 && dtype != Dtype::kHifloat8;
     }},
    {"cann", slice_cann, fill_cann, 64, *[](Dtype) { return true; }},
    {"onnx", slice_onnx, nullptr, 64, *[](Dtype dtype) { return dtype != Dtype::kComplex32 && !is_float8(dtype); }},
    {"infinitensor", slice_infinitensor, nullptr, 32,
     *[](Dtype dtype) { return !is_complex(dtype) && !is_float8(dtype); }},
    {"openvino", slice_openvino, nullptr, 64,
     *[](Dtype dtype) { return !is_complex(dtype) && dtype != Dtype::kHifloat8; }},
    {"cldnn", slice_cldnn, nullptr, 32,
     *[](Dtype dtype) { return dtype == Dtype::kFloat16 || dtype == Dtype::kFloat32; }},
    {"acl", slice_acl, nullptr, 32,
     *[](Dtype dtype) {
       return is_integer(dtype) || (is_real_float(dtype) && !is_float8(dtype) && dtype != Dtype::kBfloat16);
     }},
    {"stablehlo", slice_stablehlo, nullptr, 64,
     *[](Dtype dtype) { return dtype != Dtype::kComplex32 && dtype != Dtype::kHifloat8; }},
});
inline constexpr size_t kDialectCount = kDialects.size();
inline constexpr auto kDialectNames = names_of_rows(kDialects);

constexpr const DialectRow& row_of(Dialect dialect) { return kDialects[static_cast<size_t>(dialect)]; }
constexpr std::string_view name(Dialect dialect) { return kDialectNames[static_cast<size_t>(dialect)]; }
inline bool has_op(Dialect dialect, Op op) { return op == Op::kSlice || row_of(dialect).fill != nullptr; }
inline bool has_dtype(Dialect dialect, Dtype dtype) { return row_of(dialect).has_dtype(dtype); }

}  // namespace slicecheck::reference
