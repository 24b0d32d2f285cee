// Every kernel that is compiled. The device's table and the emulation's are both made from this list.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "impl/cuda/kernels/rows.h"
#include "impl/cuda/kernels/tiles.h"
#include "impl/cuda/kernels/units.h"

namespace slicecheck::impl::cuda {

enum class Method : uint8_t { kCopyUnits, kFillUnits, kCopyRows, kFillRows, kCopyTiles };

struct Variant {
  Method method;
  int unit_bytes;  // 16 for rows
  bool wide;       // 64-bit indices; never for tiles, whose corners always have 64 bits and whose insides need 32
  bool operator==(const Variant&) const = default;
};

inline constexpr auto kVariants = [] {
  std::array<Variant, 28> variants{};
  size_t count = 0;
  for (const bool wide : {false, true}) {
    for (const Method method : {Method::kCopyUnits, Method::kFillUnits}) {
      for (const int unit_bytes : {1, 2, 4, 8, 16}) variants[count++] = {method, unit_bytes, wide};
    }
    for (const Method method : {Method::kCopyRows, Method::kFillRows}) variants[count++] = {method, 16, wide};
  }
  for (const int unit_bytes : {1, 2, 4, 8}) variants[count++] = {Method::kCopyTiles, unit_bytes, false};
  return variants;
}();

template <size_t kNumber>
struct BodyOf {
  static constexpr Method kMethod = kVariants[kNumber].method;
  static constexpr bool kFill = kMethod == Method::kFillUnits || kMethod == Method::kFillRows;
  static constexpr bool kRows = kMethod == Method::kCopyRows || kMethod == Method::kFillRows;
  static constexpr size_t kUnitBits = std::countr_zero<unsigned>(kVariants[kNumber].unit_bytes);
  using Unit = std::tuple_element_t<kUnitBits, std::tuple<uint8_t, uint16_t, uint32_t, uint64_t, Vector>>;
  using Index = std::conditional_t<kVariants[kNumber].wide, uint64_t, uint32_t>;
  using Type = std::conditional_t<kMethod == Method::kCopyTiles, Tiles<Unit>,
                                  std::conditional_t<kRows, Rows<Index, kFill>, Units<Unit, Index, kFill>>>;
};

using VariantNumbers = std::make_index_sequence<kVariants.size()>;

}  // namespace slicecheck::impl::cuda
