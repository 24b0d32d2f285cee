// The vector calls that move elements or make offsets. Only Duplicate has its forms with a mask.
#pragma once

#include <cstring>
#include <type_traits>

#include "ascend_sim/api_tensors.h"

namespace slicecheck::ascend_sim::detail {

// Integers wrap, as they do on the chip.
template <class T>
using Arithmetic = std::conditional_t<std::is_integral_v<T>, uint32_t, T>;

// A Formula that gives each element as Step()(its source element, the scalar, its number).
template <class T, class Step>
void apply(uint8_t* dst, const uint8_t* src, const void* scalar, int64_t count) {
  const T operand = *static_cast<const T*>(scalar);
  for (int64_t i = 0; i < count; ++i) {
    T element;
    std::memcpy(&element, src + i * sizeof(T), sizeof(T));
    element = static_cast<T>(Step()(element, operand, i));
    std::memcpy(dst + i * sizeof(T), &element, sizeof(T));
  }
}

template <class T>
void check_arithmetic_type() {
  static_assert(kOneOf<T, int16_t, int32_t, half, float>, "the simulator computes in int16_t, int32_t, half and float");
}

}  // namespace slicecheck::ascend_sim::detail

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
namespace ASCEND_SIM_API {

template <class T>
void Duplicate(const LocalTensor<T>& dst, const T& value, const int32_t& count, ASCEND_SIM_SITE) {
  static_assert(__NPU_ARCH__ == 3510 || sizeof(T) == 2 || sizeof(T) == 4, "on A2, Duplicate takes 2 and 4 bytes");
  static_assert(sizeof(T) <= 8 && !std::is_same_v<T, double>, "Duplicate takes up to 8 bytes, and no double");
  using Step = decltype([](T /*element*/, T scalar, int64_t /*number*/) { return scalar; });
  sim::compute({"Duplicate", site}, place_of(dst), std::nullopt, sizeof(T), sim::apply<T, Step>, &value, count);
}

template <class T>
void Duplicate(const LocalTensor<T>& dst, const T& value, const uint64_t mask[], uint8_t repeats, uint16_t block_stride,
               uint8_t repeat_stride, ASCEND_SIM_SITE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "with a mask, Duplicate takes 2 and 4 bytes");
  sim::duplicate_masked(site, place_of(dst), &value, sizeof(T),
                        {{mask[0], mask[1]}, repeats, block_stride, repeat_stride});
}

template <class T>
void Duplicate(const LocalTensor<T>& dst, const T& value, uint64_t count, uint8_t repeats, uint16_t block_stride,
               uint8_t repeat_stride, ASCEND_SIM_SITE) {
  const std::array<uint64_t, 2> mask = sim::first_elements({"Duplicate", site}, count, sizeof(T));
  Duplicate(dst, value, mask.data(), repeats, block_stride, repeat_stride, site);
}

template <class T>
void CreateVecIndex(LocalTensor<T> dst, const T& first, uint32_t count, ASCEND_SIM_SITE) {
  sim::check_arithmetic_type<T>();
  using Wide = sim::Arithmetic<T>;
  using Step = decltype([](T /*element*/, Wide scalar, int64_t number) { return scalar + static_cast<Wide>(number); });
  sim::compute({"CreateVecIndex", site}, place_of(dst), std::nullopt, sizeof(T), sim::apply<T, Step>, &first, count);
}

template <class T>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& term, const int32_t& count, ASCEND_SIM_SITE) {
  sim::check_arithmetic_type<T>();
  using Wide = sim::Arithmetic<T>;
  using Step = decltype([](Wide element, Wide scalar, int64_t /*number*/) { return element + scalar; });
  sim::compute({"Adds", site}, place_of(dst), place_of(src), sizeof(T), sim::apply<T, Step>, &term, count);
}

template <class T>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& factor, const int32_t& count,
          ASCEND_SIM_SITE) {
  sim::check_arithmetic_type<T>();
  using Wide = sim::Arithmetic<T>;
  using Step = decltype([](Wide element, Wide scalar, int64_t /*number*/) { return element * scalar; });
  sim::compute({"Muls", site}, place_of(dst), place_of(src), sizeof(T), sim::apply<T, Step>, &factor, count);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            uint32_t count, ASCEND_SIM_SITE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4 || (sizeof(T) == 1 && __NPU_ARCH__ == 3510),
                "Gather takes 2 and 4 bytes, and on the 950 also 1");
  sim::gather(site, place_of(dst), place_of(src), place_of(offsets), sizeof(T), base, count);
}

enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& mode, uint32_t count,
          ASCEND_SIM_SITE) {
  constexpr bool kWidens = std::is_same_v<T, half>;
  using Byte = std::conditional_t<kWidens, U, T>;
  static_assert(sim::kOneOf<Byte, int8_t, uint8_t> && (kWidens || std::is_same_v<U, half>),
                "the simulator casts only between half and int8_t or uint8_t");
  (kWidens ? sim::widen_bytes : sim::narrow_halves)(site, place_of(dst), place_of(src), std::is_signed_v<Byte>,
                                                    static_cast<sim::Rounding>(mode), count);
}

}  // namespace ASCEND_SIM_API
// NOLINTEND(readability-identifier-naming)
