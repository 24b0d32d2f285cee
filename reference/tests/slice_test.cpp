// The shared axis rules and layouts. Each dialect's own rules have their cases in corpus/rules.
#include <catch2/catch_test_macros.hpp>

#include "reference/layout.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

Ints positions(int64_t size, const Item& range, const Rule* early = nullptr) {
  return take({size}, {cut_range({size}, 0, range, Trace(), early)});
}

TEST_CASE("a backward range that starts before the axis is empty, except where it clamps", "[numpy.clamp]") {
  const Rule clamps_to_first;
  CHECK(positions(3, {.begin = -3, .step = -1}) == Ints{0});
  CHECK(positions(3, {.begin = -4, .step = -1}).empty());
  CHECK(positions(3, {.begin = -4, .step = -1}, &clamps_to_first) == Ints{0});
  CHECK(positions(0, {.begin = -4, .step = -1}, &clamps_to_first).empty());
}

TEST_CASE("the limits of int64 do not overflow") {
  CHECK(positions(3, {.begin = INT64_MIN, .end = INT64_MAX, .step = INT64_MAX}) == Ints{0});
  CHECK(positions(3, {.begin = INT64_MAX, .end = INT64_MIN, .step = INT64_MIN}) == Ints{2});
}

TEST_CASE("take counts row-major through picks and new axes") {
  const Selection selection{Cut::range(1, -1, 2), Cut::new_axis(), Cut::pick(2), Cut::range(0, 3, 2)};
  CHECK(output_shape(selection) == Ints{2, 1, 2});
  CHECK(take({2, 3, 4}, selection) == Ints{20, 23, 8, 11});
}

TEST_CASE("a view's buffer is the smallest that holds it") {
  CHECK(buffer_elements({4, {{3, -2}, {2, 5}}}) == 10);
  CHECK(buffer_elements({4, {{3, -2}, {0, 5}}}) == 0);
  CHECK(buffer_elements({4, {}}) == 5);
}

TEST_CASE("interleaved strides overlap only if two elements meet") {
  CHECK_FALSE(overlaps({0, {{2, 3}, {3, 2}}}));
  CHECK(overlaps({0, {{2, 4}, {3, 2}}}));
}

}  // namespace
}  // namespace slicecheck::reference
