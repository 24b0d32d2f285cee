#include "impl/front/assign.h"

#include <catch2/catch_test_macros.hpp>
#include <optional>
#include <vector>

#include "impl/overlap.h"

namespace slicecheck::impl {
namespace {

using List = std::vector<int64_t>;

List list_of(Ints ints) { return {ints.begin(), ints.end()}; }

std::optional<List> fitted_strides(Fit fit, const List& selection, const List& value_shape) {
  View value = whole_view(value_shape);
  if (!fit_value(fit, selection, value).ok()) return std::nullopt;
  CHECK(list_of(value.shape()) == selection);
  return list_of(value.strides_elements());
}

TEST_CASE("a value loses its leading 1s, and is then broadcast") {
  CHECK(fitted_strides(Fit::kBroadcast, {2, 3}, {1, 1, 2, 3}) == List{3, 1});
  CHECK(fitted_strides(Fit::kBroadcast, {4, 2, 3}, {2, 1}) == List{0, 1, 0});
  CHECK(fitted_strides(Fit::kBroadcast, {}, {1, 1}) == List{});
  CHECK_FALSE(fitted_strides(Fit::kBroadcast, {3}, {3, 1}));
  CHECK_FALSE(fitted_strides(Fit::kBroadcast, {1}, {2}));
  CHECK_FALSE(fitted_strides(Fit::kExact, {2, 3}, {1, 2, 3}));
}

TEST_CASE("only tf takes any value for an empty selection") {
  CHECK(fitted_strides(Fit::kBroadcastUnlessEmpty, {0, 3}, {5}));
  CHECK_FALSE(fitted_strides(Fit::kBroadcastUnlessEmpty, {1, 3}, {5}));
  CHECK_FALSE(fitted_strides(Fit::kBroadcast, {0, 3}, {5}));
}

TEST_CASE("cann assigns with a stride on any axis but the last") {
  const auto accepts = [](const List& axes) {
    Region region;
    return resolve_cann_assign(List{6, 6}, {List{0}, List{6}, List{2}, axes}, {}, region).ok();
  };
  CHECK(accepts({-2}));
  CHECK_FALSE(accepts({-1}));
  CHECK_FALSE(accepts({0, 1}));
}

TEST_CASE("stablehlo moves a start until the value fits") {
  Region region;
  REQUIRE(resolve_stablehlo_assign(List{5, 7}, List{INT64_MAX, INT64_MIN}, List{2, 3}, region).ok());
  CHECK(view_of(region, List{7, 1}).offset_elements == 21);
  CHECK_FALSE(resolve_stablehlo_assign(List{5, 7}, List{0, 0}, List{6, 3}, region).ok());
  CHECK_FALSE(resolve_stablehlo_assign(List{5, 7}, List{0, 0}, List{3}, region).ok());
}

// Five elements of one buffer, as a first position and a step on each side.
Overlap overlap_between(int64_t from, int64_t from_step, int64_t to, int64_t to_step) {
  static const std::array<int16_t, 32> kBuffer{};
  const Plan plan = plan_copy(2, whole_view(List{5}, List{from_step}), whole_view(List{5}, List{to_step}));
  return overlap_of(plan, &kBuffer.at(from), &kBuffer.at(to));
}

TEST_CASE("the overlap follows the spans and the strides") {
  CHECK(overlap_between(0, 1, 5, 1) == Overlap::kApart);
  CHECK(overlap_between(9, -1, 4, -1) == Overlap::kApart);
  CHECK(overlap_between(8, -2, 8, -2) == Overlap::kSame);
  CHECK(overlap_between(0, 1, 4, 1) == Overlap::kShifted);
  CHECK(overlap_between(1, 2, 0, 2) == Overlap::kShifted);
  CHECK(overlap_between(8, -1, 0, 1) == Overlap::kTangled);
  CHECK(overlap_between(2, 0, 0, 1) == Overlap::kTangled);
}

TEST_CASE("scratch memory holds a broadcast element once") {
  const List shape{100, 7};
  CHECK(through_scratch(plan_copy(4, whole_view(shape, List{0, 3}), whole_view(shape))).scratch_bytes == 28);
}

}  // namespace
}  // namespace slicecheck::impl
