// The host's half of precomputed division.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "impl/cuda/kernels/arguments.h"

namespace slicecheck::impl::cuda {

constexpr int64_t divide_up(int64_t number, int64_t divisor) { return (number + divisor - 1) / divisor; }

// From 1 to half of the index's range.
template <class Index>
Divisor<Index> divisor_of(uint64_t divisor) {
  using Product = std::conditional_t<sizeof(Index) == 4, uint64_t, __uint128_t>;
  const uint32_t shift = std::bit_width(divisor - 1);
  return {static_cast<Index>((((Product{1} << shift) - divisor) << 8 * sizeof(Index)) / divisor + 1), shift};
}

// From 1 to 2^15.
inline SmallDivisor small_divisor_of(uint32_t divisor) {
  const uint32_t shift = SmallDivisor::kBits + std::bit_width(divisor - 1);
  return {static_cast<uint32_t>(divide_up(int64_t{1} << shift, divisor)), shift};
}

}  // namespace slicecheck::impl::cuda
