// Assertions, Std::, constants and small scalar functions.
#pragma once

#include <bit>
#include <cstdlib>
#include <limits>
#include <type_traits>

#include "ascend_sim/api_language.h"

// The message's arguments are not evaluated.
#define ascendc_assert(condition, ...) \
  ((condition) ? void() : ::slicecheck::ascend_sim::detail::fail_assertion(std::source_location::current(), #condition))
#define ASSERT(condition) ascendc_assert(condition)

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
namespace ASCEND_SIM_API {

namespace Std {

using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::is_same, std::is_same_v;

template <class T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
constexpr T max(T a, T b) {
  return a < b ? b : a;
}

}  // namespace Std

template <class T, class U>
using IsSameType = std::is_same<T, U>;

inline constexpr uint16_t ONE_BLK_SIZE = 32;
inline constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }

// The simulator keeps no part of the workspace for itself.
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) { return workspace; }

#if __NPU_ARCH__ == 3510

inline constexpr uint32_t VECTOR_REG_WIDTH = 256;

constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }

// What Simt::UintDiv needs to divide by `divisor`, after Granlund and Montgomery.
template <class T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor, ASCEND_SIM_SITE) {
  static_assert(sim::kOneOf<T, uint32_t, uint64_t>, "GetUintDivMagicAndShift takes uint32_t and uint64_t");
  sim::check_divisor(site, divisor, std::numeric_limits<std::make_signed_t<T>>::max());
  shift = std::bit_width(divisor - 1);
  const __uint128_t excess = (T{1} << shift) - divisor;
  magic = static_cast<T>((excess << std::numeric_limits<T>::digits) / divisor + 1);
}

#endif

}  // namespace ASCEND_SIM_API
// NOLINTEND(readability-identifier-naming)
