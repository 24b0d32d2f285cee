// The kernels and their tiling. Their agreement with the reference is tested in harness/.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "impl/ascend/tests/plans.h"

namespace slicecheck::impl::ascend {
namespace {

constexpr ascend_sim::Chip kAscend950 = strict(ascend_sim::kAscend950);
constexpr ascend_sim::Chip kAtlasA2 = strict(ascend_sim::kAtlasA2);

void check_random_plans(uint64_t count) {
  const ascend_sim::Chip chip = GENERATE(kAtlasA2, kAscend950, shrunk(kAtlasA2), shrunk(kAscend950));
  ascend_sim::Device device(chip);
  std::set<Method> methods;
  for (uint64_t seed = 0; seed < count; ++seed) {
    const Job job = draw_job(seed);
    CAPTURE(chip.name, chip.cores, seed, job);
    const auto [tiling, right] = run_job(device, job);
    REQUIRE(right);
    methods.insert(tiling.method);
  }
  CHECK(methods.size() == (chip.arch == kAscend950.arch ? 9 : 6));
}

TEST_CASE("the Ascend kernels carry out any plan, by every method") { check_random_plans(1500); }

TEST_CASE("the Ascend kernels carry out a hundred thousand plans", "[slow]") { check_random_plans(25'000); }

Plan plan_of(int width, std::initializer_list<Plan::Axis> axes) {
  Plan plan{.width_bytes = width, .elements = 1};
  for (const Plan::Axis& axis : axes) {
    plan.axes[plan.rank++] = axis;
    plan.elements *= axis.extent;
  }
  return plan;
}

constexpr Target kA2{false, 48, kAtlasA2.buffer_bytes}, k950{true, 64, kAscend950.buffer_bytes};

TEST_CASE("the method follows the run, the gaps and the direction") {
  using enum Method;
  const auto [plan, on_a2, on_950] = GENERATE(table<Plan, Method, Method>({
      {plan_of(4, {{100, 1024, 128}, {32, 4, 4}}), kRows, kRows},
      {plan_of(4, {{100, 1024, 132}, {33, 4, 4}}), kRows, kCompactRows},
      {plan_of(4, {{100, -1024, 512}, {128, 4, 4}}), kRows, kRows},
      {plan_of(4, {{100, -1024, 508}, {127, 4, 4}}), kGather, kGather},
      {plan_of(2, {{1000, 4, 2}}), kGather, kGather},
      {plan_of(1, {{1000, 3, 3}, {3, -1, 1}}), kWidenedGather, kGather},
      {plan_of(4, {{1000, 36, 4}}), kGather, kGather},
      {plan_of(4, {{1000, 40, 4}}), kGather, kNdDma},
      {plan_of(4, {{1000, -40, 4}}), kGather, kNdDmaGather},
      {plan_of(1, {{1000, 1, 3}}), kRows, kGather},
  }));
  CHECK(tile_slice(plan, kA2, 0, 0).method == on_a2);
  CHECK(tile_slice(plan, k950, 0, 0).method == on_950);
}

TEST_CASE("only a fill that may overlap itself is left to one core") {
  const auto cores = [](int64_t outer_stride) {
    return tile_fill(plan_of(2, {{10'000, 0, outer_stride}, {10, 0, 4}}), {}, kA2, 0).cores;
  };
  CHECK(cores(42) == 48);
  CHECK(cores(36) == 48);  // the rows continue each other
  CHECK(cores(34) == 1);
}

TEST_CASE("a copy whose destination may overlap itself runs on one core, and breaks no rule") {
  ascend_sim::Device device(GENERATE(kAtlasA2, kAscend950));
  // Rows that interleave without meeting, and rows that meet but bring the same bytes.
  for (const Plan& plan : {plan_of(4, {{2, 8000, 12}, {2000, 4, 8}}), plan_of(4, {{40, 160, 160}, {300, 4, 4}}),
                           plan_of(1, {{50, 3, 3}, {50, 2, 2}, {9, 1, 1}})}) {
    const auto [tiling, right] = run_job(device, {.plan = plan});
    CHECK(right);
    CHECK(tiling.cores == 1);
  }
}

TEST_CASE("the 950 stores scattered elements from a packed buffer") {
  const Tiling tiling = tile_slice(plan_of(2, {{1000, 2, 6}}), k950, 0, 0);
  CHECK(tiling.store.transfer == Transfer::kCompact);
  CHECK(tiling.store.buffer_bytes < 2 * 1000 + kBlockBytes);
}

TEST_CASE("loop mode is used only where every copy starts on a block") {
  const Plan plan = plan_of(4, {{4, 8192, 512}, {4, 1024, 128}, {4, 128, 32}, {8, 4, 4}});
  CHECK(tile_slice(plan, k950, 32, 0).load.call_axes == 3);
  CHECK(tile_slice(plan, k950, 36, 0).load.call_axes == 1);
  CHECK(tile_slice(plan, kA2, 32, 0).load.call_axes == 1);
}

TEST_CASE("a gap that 32 bits cannot hold is never given to a copy") {
  const auto rows_in_a_call = [](int64_t stride) {
    return tile_slice(plan_of(4, {{2, stride, 64}, {16, 4, 4}}), kA2, 0, 0).load.call_axes == 1;
  };
  CHECK(rows_in_a_call((int64_t{1} << 32) - 4));
  CHECK_FALSE(rows_in_a_call((int64_t{1} << 32) + 64));
}

TEST_CASE("the tiles of a tensor above 2^32 elements cover it, in equal shares") {
  const int64_t elements = (int64_t{5} << 32) + 1;
  const Tiling tiling = tile_slice(plan_of(1, {{elements, -1, 1}}), kA2, 0, 0);
  CHECK(tiling.cores == 48);
  CHECK(tiling.tiles == (elements + tiling.tile[1] - 1) / tiling.tile[1]);
  CHECK(tiling.tile[1] % 512 == 0);
}

}  // namespace
}  // namespace slicecheck::impl::ascend
