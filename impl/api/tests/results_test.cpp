#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstring>

#include "impl/api/tests/support.h"

namespace slicecheck::kernels {
namespace {

template <class Index>
List shape_after(const List& shape, const Index& index) {
  Shape result;
  REQUIRE(slice_shape(shape, index, result).ok());
  return {result.begin(), result.end()};
}

TEST_CASE("each dialect's slice equals a plain loop, between any layouts and at any width and alignment") {
  const int width = GENERATE(1, 2, 4, 8, 16), misalignment = GENERATE(0, 1);
  const Layout from =
      GENERATE(Layout{0, {490, 70, 1}}, Layout{0, {1, 5, 35}}, Layout{2449, {-490, -70, -1}}, Layout{3, {0, 140, 2}});
  const Layout to = GENERATE(Layout{0, {99, 33, 1}}, Layout{7, {200, 40, 1}}, Layout{0, {1, 2, 6}},
                             Layout{197, {-99, -33, -1}}, Layout{66, {201, -33, 1}}, Layout{1, {300, 100, 3}});
  CAPTURE(width, misalignment, from.strides, to.strides);
  const List shape{5, 7, 70}, output_shape{2, 3, 33};
  const Bytes input = numbered(misalignment + 2450 * width);
  const auto byte_of = [&](int64_t element) { return misalignment + element * width; };
  Bytes expected(byte_of(600));
  for (int64_t i = 0; i < 2; ++i) {
    for (int64_t j = 0; j < 3; ++j) {
      for (int64_t k = 0; k < 33; ++k)
        std::memcpy(&expected[byte_of(to.at(i, j, k))], &input[byte_of(from.at(3 + i, 6 - 3 * j, 1 + 2 * k))], width);
    }
  }

  const auto check = [&](const auto& index) {
    CHECK(shape_after(shape, index) == output_shape);
    Bytes output(expected.size());
    REQUIRE(slice({&input[byte_of(from.offset)], opaque(width), shape, from.strides}, index,
                  {&output[byte_of(to.offset)], opaque(width), output_shape, to.strides})
                .ok());
    CHECK(output == expected);
  };
  check(std::array{range(-2, {}), range({}, {}, -3), range(1, 67, 2)});
  check(
      OnnxIndex{.starts = List{1, 3, 99}, .ends = List{-3, 99, -99}, .axes = List{-1, 0, 1}, .steps = List{2, 1, -3}});
  check(TfIndex{List{3, 0, 1}, List{0, 0, 67}, List{1, -3, 2}, 0b010, 0b011});
}

TEST_CASE("picks drop axes, and new axes and an ellipsis add them") {
  const List shape{2, 3, 4}, output_shape{1, 3};
  const Bytes input = numbered(24);
  const List begin{1, 0, 0, -2}, end{0, 0, 0, 0};
  const TfIndex masked{.begin = begin, .end = end, .ellipsis_mask = 4, .new_axis_mask = 2, .shrink_axis_mask = 9};
  Bytes from_items(3), from_masks(3);
  CHECK(shape_after(shape, masked) == output_shape);
  REQUIRE(
      slice({input.data(), shape}, {pick(1), kNewAxis, kEllipsis, pick(-2)}, {from_items.data(), output_shape}).ok());
  REQUIRE(slice({input.data(), shape}, masked, {from_masks.data(), output_shape}).ok());
  CHECK(from_items == Bytes{14, 18, 22});
  CHECK(from_masks == from_items);
}

TEST_CASE("a tensor of rank 0 holds one element, and 64 new axes fit on one of rank 16") {
  const double input = 2.5;
  double output = 0;
  REQUIRE(slice({&input, {}}, NumpyIndex{}, {&output, {}}).ok());
  CHECK(output == 2.5);
  REQUIRE(fill({&output, {}}, 7).ok());
  CHECK(output == 7);
  const std::vector index(64, kNewAxis);
  CHECK(shape_after(List(16, 1), index) == List(80, 1));
  REQUIRE(slice({&input, List(16, 1)}, index, {&output, List(80, 1)}).ok());
  CHECK(output == 2.5);
}

TEST_CASE("an empty tensor needs no data, however large its other sides") {
  const List shape{0, INT64_MAX, INT64_MAX};
  const Tensor empty(static_cast<float*>(nullptr), shape);
  CHECK(slice(empty, {kAll}, empty).ok());
  CHECK(fill(empty, 1).ok());
}

TEST_CASE("a DLTensor's byte offset moves its first element") {
  Bytes input = numbered(8), output(5);
  int64_t six = 6, three = 3;
  const DLTensor from{input.data(), {kDLCPU, 0}, 1, dtype_of<uint8_t>(), &six, nullptr, 2};
  const DLTensor to{output.data(), {kDLCPU, 0}, 1, dtype_of<uint8_t>(), &three, nullptr, 1};
  REQUIRE(slice(from, {range({}, {}, 2)}, to).ok());
  CHECK(output == Bytes{0, 2, 4, 6, 0});
  REQUIRE(fill(to, 9).ok());
  CHECK(output == Bytes{0, 9, 9, 9, 0});
}

TEST_CASE("a fill with bytes equals a plain loop, and leaves the gaps alone") {
  const int width = GENERATE(1, 2, 4, 8, 16);
  const Layout to =
      GENERATE(Layout{0, {99, 33, 1}}, Layout{500, {-200, 40, -1}}, Layout{1, {1, 4, 13}}, Layout{2, {0, 1, 2}});
  CAPTURE(width, to.strides);
  Bytes value = numbered(width), target(600 * width, 0xee), expected = target;
  for (int64_t i = 0; i < 2 * 3 * 33; ++i)
    std::ranges::copy(value, &expected[to.at(i / 99, i / 33 % 3, i % 33) * width]);
  REQUIRE(fill_bytes({&target[to.offset * width], opaque(width), List{2, 3, 33}, to.strides},
                     std::as_bytes(std::span(value)))
              .ok());
  CHECK(target == expected);
}

template <class Stored, class Value>
Stored filled(Value value, DLDataType dtype = dtype_of<Stored>()) {
  std::array<Stored, 3> target{};
  REQUIRE(fill({target.data(), dtype, List{3}}, value).ok());
  CHECK(target[0] == target[2]);
  return target[2];
}

TEST_CASE("a scalar is converted to the target's dtype") {
  CHECK(filled<int16_t>(-2.9) == -2);
  CHECK(filled<bool>(0.25F));
  CHECK(filled<double>(true) == 1);
  CHECK(filled<uint64_t>(UINT64_MAX) == UINT64_MAX);
  CHECK(filled<std::complex<float>>(std::complex<double>(1, -2)) == std::complex<float>(1, -2));
  CHECK(filled<uint16_t>(1.5, {kDLFloat, 16, 1}) == 0x3e00);
  CHECK(filled<uint16_t>(1.5, {kDLBfloat, 16, 1}) == 0x3fc0);
}

}  // namespace
}  // namespace slicecheck::kernels
