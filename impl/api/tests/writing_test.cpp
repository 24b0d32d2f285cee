// Assignments and gradients.
#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstring>
#include <numeric>

#include "impl/api/tests/support.h"

namespace slicecheck::kernels {
namespace {

TEST_CASE("each dialect's assignment and gradient equal a plain loop, for any layouts, width and alignment") {
  const int width = GENERATE(1, 2, 4, 8, 16), misalignment = GENERATE(0, 1);
  const Layout to = GENERATE(Layout{0, {490, 70, 1}}, Layout{0, {1, 5, 35}}, Layout{2449, {-490, -70, -1}},
                             Layout{3, {1000, 140, 2}});
  const Layout from = GENERATE(Layout{0, {99, 33, 1}}, Layout{0, {1, 2, 6}}, Layout{197, {-99, -33, -1}},
                               Layout{7, {0, 1, 0}}, Layout{1, {300, 100, 3}}, Layout{5, {0, 0, 0}});
  CAPTURE(width, misalignment, from.strides, to.strides);
  const List shape{5, 7, 70}, value_shape{2, 3, 33};
  const auto byte_of = [&](int64_t element) { return misalignment + element * width; };
  const Bytes value = numbered(byte_of(600)), dirty(byte_of(5000), 0xff);
  Bytes assigned = dirty, spread = dirty;
  for (int64_t i = 0; i < 2450; ++i) std::memset(&spread[byte_of(to.at(i / 490, i / 70 % 7, i % 70))], 0, width);
  for (int64_t n = 0; n < 198; ++n) {
    const int64_t i = n / 99, j = n / 33 % 3, k = n % 33;
    for (Bytes* expected : {&assigned, &spread})
      std::memcpy(&(*expected)[byte_of(to.at(3 + i, 6 - 3 * j, 1 + 2 * k))], &value[byte_of(from.at(i, j, k))], width);
  }

  const auto check = [&](const auto& index) {
    Bytes memory = dirty;
    const Tensor target(&memory[byte_of(to.offset)], opaque(width), shape, to.strides);
    const ConstTensor source(&value[byte_of(from.offset)], opaque(width), value_shape, from.strides);
    REQUIRE(assign(target, index, source).ok());
    CHECK((memory == assigned));
    std::ranges::fill(memory, 0xff);
    REQUIRE(gradient(source, index, target).ok());
    CHECK((memory == spread));
  };
  check(std::array{range(-2, {}), range({}, {}, -3), range(1, 67, 2)});
  check(
      OnnxIndex{.starts = List{1, 3, 99}, .ends = List{-3, 99, -99}, .axes = List{-1, 0, 1}, .steps = List{2, 1, -3}});
  check(TfIndex{List{3, 0, 1}, List{0, 0, 67}, List{1, -3, 2}, 0b010, 0b011});
}

TEST_CASE("an assignment broadcasts its value, and a gradient does not") {
  const List shape{2, 3};
  const Bytes value{7, 8};
  Bytes target(6);
  REQUIRE(assign({target.data(), shape}, {kAll, range(1, {})}, {value.data(), List{1, 1, 2}}).ok());
  CHECK(target == Bytes{0, 7, 8, 0, 7, 8});
  REQUIRE(assign({target.data(), shape}, {kEllipsis}, {value.data(), List{2, 1}}).ok());
  CHECK(target == Bytes{7, 7, 7, 8, 8, 8});
  REQUIRE(assign({target.data(), shape}, {pick(-1), pick(0)}, {value.data(), {}}).ok());
  CHECK(target == Bytes{7, 7, 7, 7, 8, 8});
  CHECK(assign({target.data(), shape}, {pick(1), pick(0)}, {value.data(), List{1}}).code == SCK_BAD_VALUE);
  CHECK(assign({target.data(), shape}, {pick(1), pick(0), kEllipsis}, {value.data(), List{1}}).ok());
  CHECK(gradient({value.data(), List{2, 1}}, {kEllipsis}, {target.data(), shape}).code == SCK_BAD_VALUE);
}

TEST_CASE("a value that overlaps its target is as if copied first") {
  const int64_t count = GENERATE(5, 100'001);
  const auto [to, to_step] = GENERATE(table<int64_t, int64_t>({{0, 1}, {1, 1}, {0, 2}, {1, 2}, {0, -1}}));
  const auto [from, from_step] = GENERATE(table<int64_t, int64_t>({{0, 1}, {2, 1}, {1, 2}, {0, -1}, {3, 0}}));
  CAPTURE(count, to, to_step, from, from_step);
  const int64_t first_to = to_step < 0 ? count - 1 : to, first_from = from_step < 0 ? count - 1 : from;
  std::vector<int32_t> memory(2 * count + 1);
  std::iota(memory.begin(), memory.end(), 0);
  std::vector expected = memory;
  for (int64_t i = 0; i < count; ++i) expected[first_to + i * to_step] = memory[first_from + i * from_step];

  Pool pool = kFreshThreads;
  pool.grain_bytes = 1 << 16;
  const Item index = to_step < 0 ? range(first_to, {}, -1) : range(to, to + count * to_step, to_step);
  REQUIRE(assign({memory.data(), List{std::ssize(memory)}}, {index},
                 {&memory[first_from], List{count}, List{from_step}}, &pool)
              .ok());
  CHECK((memory == expected));
}

TEST_CASE("an empty selection assigns nothing, and its gradient is zeros") {
  const List shape{3}, none{0}, one{1};
  const ConstTensor nothing(static_cast<const uint8_t*>(nullptr), none);
  Bytes target{1, 2, 3};
  CHECK(assign({target.data(), shape}, {range(1, 1)}, nothing).ok());
  CHECK(assign({target.data(), shape}, {range(1, 1)}, {target.data(), shape}).code == SCK_BAD_VALUE);
  CHECK(assign({target.data(), shape}, TfIndex{one, one}, {target.data(), shape}).ok());
  CHECK(target == Bytes{1, 2, 3});
  CHECK(gradient(nothing, {range(1, 1)}, {target.data(), shape}).ok());
  CHECK(target == Bytes{0, 0, 0});

  const List huge{0, INT64_MAX, INT64_MAX};
  const Tensor empty(static_cast<float*>(nullptr), huge);
  CHECK(assign(empty, {kAll}, empty).ok());
  CHECK(gradient(empty, {kAll}, empty).ok());
}

TEST_CASE("a rejected assignment or gradient names its argument and writes nothing") {
  const bool assigns = GENERATE(true, false);
  Bytes memory = numbered(100);
  const List shape{4, 6}, value_shape{2, 6};
  const Tensor target(memory.data(), shape), value(&memory[50], value_shape);
  const auto code_of = [&](const Tensor& to, Item item, const Tensor& from, const Pool* pool = nullptr) {
    return (assigns ? assign(to, {item}, from, pool) : gradient(from, {item}, to, pool)).code;
  };
  const Item rows = range(1, 3);
  const Pool idle{};
  CHECK(code_of({memory.data(), List{4, -6}}, rows, value) == SCK_BAD_OUTPUT);
  CHECK(code_of({memory.data(), shape, List{0, 1}}, rows, value) == SCK_BAD_OUTPUT);
  CHECK(code_of({memory.data(), shape, List{5, 1}}, rows, value) == SCK_BAD_OUTPUT);
  CHECK(code_of(target, range(1, 3, 0), value) == SCK_BAD_INDEX);
  CHECK(code_of(target, range(0, 3), value) == SCK_BAD_VALUE);
  CHECK(code_of(target, rows, {&memory[50], dtype_of<int8_t>(), value_shape}) == SCK_BAD_VALUE);
  CHECK(code_of(target, rows, {static_cast<uint8_t*>(nullptr), value_shape}) == SCK_BAD_VALUE);
  CHECK(code_of(target, rows, value, &idle) == SCK_BAD_POOL);
  CHECK(sck_tf_assign(&target.dlpack(), nullptr, &value.dlpack(), nullptr).code == SCK_BAD_INDEX);
  CHECK(gradient({&memory[23], value_shape}, {rows}, target).code == SCK_OVERLAP);
  CHECK(memory == numbered(100));
  CHECK(code_of(target, rows, {&memory[24], value_shape}) == SCK_OK);
}

}  // namespace
}  // namespace slicecheck::kernels
