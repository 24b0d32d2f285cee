#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "impl/ascend/tests/bench.h"

namespace slicecheck::ascend_sim {
namespace {

using AscendC::DataCopyPad;

Cost cost_of(int cores, const std::function<void(Core&)>& kernel) {
  Bench bench;
  bench.run(cores, kernel);
  return bench.device.cost();
}

TEST_CASE("traffic is in whole blocks, and only the next row of the same call shares one") {
  const auto read_bytes = [](uint32_t first, uint16_t rows, uint32_t bytes, uint32_t gap, int calls = 1) {
    const auto kernel = [&](Core& k) {
      for (int i = 0; i < calls; ++i) DataCopyPad(k.buffer(256), k.x[first], {rows, bytes, gap, 0, 0}, {});
    };
    return cost_of(1, kernel).read_bytes;
  };
  CHECK(read_bytes(31, 1, 1, 0) == 32);
  CHECK(read_bytes(31, 1, 2, 0) == 64);
  CHECK(read_bytes(0, 8, 1, 3) == 32);
  CHECK(read_bytes(0, 8, 1, 31) == 256);
  CHECK(read_bytes(0, 1, 1, 0, 8) == 256);
}

TEST_CASE("a core is busy only if it writes") {
  const Cost cost = cost_of(5, [](Core& k) {
    const auto local = k.filled(32);
    if (AscendC::GetBlockIdx() < 3) DataCopy(k.y[32 * AscendC::GetBlockIdx()], local, 32);
  });
  CHECK(cost.busy_cores == 3);
  CHECK(cost.written_bytes == 96);
  CHECK(cost.calls == 5 + 3);
}

TEST_CASE("long aligned copies on all cores are modelled at the published bandwidth, and others are slower") {
  const auto seconds = [](int cores, uint32_t first, uint32_t bytes) {
    const auto kernel = [&](Core& k) {
      const auto local = k.buffer(65536);
      for (int copy = 0; copy < 48 / cores * 65536 / static_cast<int>(bytes); ++copy) {
        DataCopy(local, k.x[first], bytes);
        AscendC::PipeBarrier<PIPE_MTE2>();
      }
    };
    return cost_of(cores, kernel).modelled_seconds;
  };
  using Catch::Matchers::WithinRel;
  const double best = seconds(48, 0, 65536);
  CHECK_THAT(best, WithinRel(48 * 65536 * 202.7e-6 / 302e6, 0.03));
  CHECK_THAT(seconds(24, 0, 65536), WithinRel(2 * best, 0.001));
  CHECK_THAT(seconds(48, 32, 65536), WithinRel(best / 0.7, 0.01));
  CHECK(seconds(48, 0, 512) > 4 * best);
}

}  // namespace
}  // namespace slicecheck::ascend_sim
