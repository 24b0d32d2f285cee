#include "reference/fill/number.h"

#include <rapidcheck.h>

#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

namespace slicecheck::reference {
namespace {

Element element_of(uint64_t code) { return std::bit_cast<Element>(std::array<uint64_t, 2>{code, 0}); }
uint64_t code_of(Dtype dtype, Real value) { return std::bit_cast<std::array<uint64_t, 2>>(encode(dtype, {value}))[0]; }

TEST_CASE("every code of a narrow float survives decoding and encoding") {
  for (const Dtype dtype : {Dtype::kFloat16, Dtype::kBfloat16, Dtype::kFloat8E4m3fn, Dtype::kFloat8E5m2,
                            Dtype::kFloat8E8m0, Dtype::kHifloat8}) {
    for (uint64_t code = 0; code >> (8 * width_bytes(dtype)) == 0; ++code) {
      CAPTURE(name(dtype), code);
      REQUIRE(same_element(dtype, encode(dtype, decode(dtype, element_of(code))), element_of(code)));
    }
  }
}

TEST_CASE("rounding to float32 and float64 is the CPU's") {
  CHECK(rc::check([](int64_t integer) {
    const auto exponent = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(-220, 80));
    const Real value = std::scalbn(static_cast<Real>(integer), exponent);
    RC_ASSERT(code_of(Dtype::kFloat32, value) == std::bit_cast<uint32_t>(static_cast<float>(value)));
    RC_ASSERT(code_of(Dtype::kFloat64, value) == std::bit_cast<uint64_t>(static_cast<double>(value)));
  }));
}

TEST_CASE("each narrow float turns at its documented edges") {
  CHECK(code_of(Dtype::kFloat16, 65519) == 0x7bff);
  CHECK(code_of(Dtype::kFloat16, 65520) == 0x7c00);
  CHECK(code_of(Dtype::kFloat8E4m3fn, 464) == 0x7e);
  CHECK(code_of(Dtype::kFloat8E4m3fn, 465) == 0x7f);
  CHECK(code_of(Dtype::kFloat8E4m3fn, -0x1p-10L) == 0x80);
  CHECK(code_of(Dtype::kFloat8E5m2, 61439) == 0x7b);
  CHECK(code_of(Dtype::kFloat8E5m2, 61440) == 0x7c);
  CHECK(code_of(Dtype::kFloat8E8m0, 1.49L) == 127);
  CHECK(code_of(Dtype::kFloat8E8m0, 1.5L) == 128);
  CHECK(code_of(Dtype::kHifloat8, 40959) == 0x6e);
  CHECK(code_of(Dtype::kHifloat8, -40960) == 0xef);
  CHECK(code_of(Dtype::kHifloat8, 0x1p-23L) == 0x01);
  CHECK(code_of(Dtype::kHifloat8, -0x1.fp-24L) == 0x00);
}

TEST_CASE("any NaN matches any other, but zeros keep their sign") {
  CHECK(same_element(Dtype::kFloat16, element_of(0x7e00), element_of(0xfc01)));
  CHECK_FALSE(same_element(Dtype::kFloat16, element_of(0x7e00), element_of(0x7c00)));
  CHECK_FALSE(same_element(Dtype::kFloat16, element_of(0), element_of(0x8000)));
  CHECK(same_element(Dtype::kComplex32, element_of(0x3c007e00), element_of(0x3c007e01)));
  CHECK_FALSE(same_element(Dtype::kComplex32, element_of(0x3c007e00), element_of(0x40007e00)));
}

}  // namespace
}  // namespace slicecheck::reference
