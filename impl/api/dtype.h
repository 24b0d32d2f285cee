// From DLPack's dtypes to ours.
#pragma once

#include <dlpack/dlpack.h>

#include <array>
#include <optional>

#include "impl/types.h"

namespace slicecheck::impl::api {

// 8 bits of kDLOpaqueHandle are hifloat8, which DLPack lacks.
inline std::optional<Type> type_of(DLDataType dtype) {
  struct Row {
    uint8_t code;
    Type type;
  };
  using enum Type;
  static constexpr auto kRows = std::to_array<Row>({{kDLFloat, kF32},
                                                    {kDLFloat, kF64},
                                                    {kDLInt, kI32},
                                                    {kDLInt, kI64},
                                                    {kDLFloat, kF16},
                                                    {kDLBfloat, kBf16},
                                                    {kDLBool, kBool},
                                                    {kDLInt, kI8},
                                                    {kDLInt, kI16},
                                                    {kDLUInt, kU8},
                                                    {kDLUInt, kU16},
                                                    {kDLUInt, kU32},
                                                    {kDLUInt, kU64},
                                                    {kDLComplex, kC32},
                                                    {kDLComplex, kC64},
                                                    {kDLComplex, kC128},
                                                    {kDLFloat8_e4m3fn, kE4m3},
                                                    {kDLFloat8_e5m2, kE5m2},
                                                    {kDLFloat8_e8m0fnu, kE8m0},
                                                    {kDLOpaqueHandle, kHif8}});
  for (const Row& row : kRows) {
    if (row.code == dtype.code && 8 * width_bytes(row.type) == dtype.bits && dtype.lanes == 1) return row.type;
  }
  return std::nullopt;
}

}  // namespace slicecheck::impl::api
