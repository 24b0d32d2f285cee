#include "impl/plan.h"

#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "impl/front/builder.h"

namespace slicecheck::impl {
namespace {

using Axes = std::vector<Plan::Axis>;
using List = std::vector<int64_t>;

Plan plan_of(int width, const std::vector<Run>& runs, const List& strides) {
  Region region;
  RegionBuilder builder(region);
  for (const Run& run : runs) builder.keep(run);
  return plan_slice(width, region, strides);
}

Axes axes_of(const Plan& plan) { return {plan.axes.begin(), plan.axes.begin() + plan.rank}; }

TEST_CASE("whole inner axes merge into one run") {
  const Plan plan = plan_of(4, {{1, 1, 2}, {0, 1, 3}, {0, 1, 5}}, {15, 5, 1});
  CHECK(axes_of(plan) == Axes{{30, 4, 4}});
  CHECK(plan.src_offset_bytes == 60);
}

TEST_CASE("axes that are both reversed merge, and opposite ones do not") {
  CHECK(axes_of(plan_of(1, {{2, -1, 3}, {4, -1, 5}}, {5, 1})) == Axes{{15, -1, 1}});
  CHECK(axes_of(plan_of(1, {{0, 1, 3}, {4, -1, 5}}, {5, 1})) == Axes{{3, 5, 5}, {5, -1, 1}});
}

TEST_CASE("a row of a power of two bytes becomes one element") {
  const Plan widened = plan_of(2, {{6, -1, 7}, {0, 1, 4}}, {4, 1});
  CHECK(widened.width_bytes == 8);
  CHECK(axes_of(widened) == Axes{{7, -8, 8}});
  CHECK(plan_of(2, {{6, -1, 7}, {0, 1, 3}}, {3, 1}).width_bytes == 2);
}

TEST_CASE("an empty slice has no elements, and rank 0 has one") {
  CHECK(plan_of(4, {{0, 1, 3}, {0, 1, 0}}, {5, 1}).elements == 0);
  CHECK(plan_of(4, {}, {}).elements == 1);
}

TEST_CASE("a fill of a permuted, reversed and broadcast dense view is one run") {
  const Plan plan = plan_fill(4, List{3, 9, 5}, List{-1, 0, 3});
  CHECK(axes_of(plan) == Axes{{15, 0, 4}});
  CHECK(plan.dst_offset_bytes == -8);
}

}  // namespace
}  // namespace slicecheck::impl
