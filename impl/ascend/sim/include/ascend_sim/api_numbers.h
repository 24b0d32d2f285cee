// The number types that the vendor's compiler adds. Only half has arithmetic of its own.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace slicecheck::ascend_sim::detail {

template <class T, class... Types>
inline constexpr bool kOneOf = (std::is_same_v<T, Types> || ...);

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_same_v<T, _Float16>;

struct LiteralZero;

// A byte of a float format. It can be moved, and made from a literal 0.
template <class Format>
struct SmallFloat {
  SmallFloat() = default;
  constexpr SmallFloat(const LiteralZero* /*zero*/) {}

  // SIMT code stores through volatile pointers. As a template, this leaves the type trivially copyable.
  template <class = void>
  void operator=(const SmallFloat& other) volatile {
    bits = other.bits;
  }

  uint8_t bits = 0;
};

}  // namespace slicecheck::ascend_sim::detail

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
using half = _Float16;

struct bfloat16_t {
  bfloat16_t() = default;
  // Rounds to the nearest, and ties to even.
  template <slicecheck::ascend_sim::detail::Number T>
  constexpr bfloat16_t(T value) {
    const auto wide = std::bit_cast<uint32_t>(static_cast<float>(value));
    const bool nan = (wide & 0x7fffffffU) > 0x7f800000U;
    bits = static_cast<uint16_t>((nan ? wide | 0x400000U : wide + 0x7fffU + (wide >> 16U & 1U)) >> 16U);
  }

  constexpr explicit operator float() const { return std::bit_cast<float>(uint32_t{bits} << 16U); }

  template <class = void>
  void operator=(const bfloat16_t& other) volatile {
    bits = other.bits;
  }

  uint16_t bits = 0;
};

#if __NPU_ARCH__ == 3510

using hifloat8_t = slicecheck::ascend_sim::detail::SmallFloat<struct HiFloat8Format>;
using fp8_e4m3fn_t = slicecheck::ascend_sim::detail::SmallFloat<struct Fp8E4M3Format>;
using fp8_e5m2_t = slicecheck::ascend_sim::detail::SmallFloat<struct Fp8E5M2Format>;
using fp8_e8m0_t = slicecheck::ascend_sim::detail::SmallFloat<struct Fp8E8M0Format>;
using fp4x2_e1m2_t = slicecheck::ascend_sim::detail::SmallFloat<struct Fp4E1M2PairFormat>;
using fp4x2_e2m1_t = slicecheck::ascend_sim::detail::SmallFloat<struct Fp4E2M1PairFormat>;

namespace AscendC {

template <class T>
struct Complex {
  Complex() = default;
  template <slicecheck::ascend_sim::detail::Number U>
  constexpr Complex(U re, U im = 0) : real(static_cast<T>(re)), imag(static_cast<T>(im)) {}

  template <class = void>
  void operator=(const Complex& other) volatile {
    real = other.real;
    imag = other.imag;
  }

  T real{}, imag{};
};

}  // namespace AscendC

using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;

#endif
// NOLINTEND(readability-identifier-naming)
