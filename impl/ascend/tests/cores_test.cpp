// SyncAll, the switches of the rules, and plain pointers.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>

#include "impl/ascend/tests/bench.h"

namespace slicecheck::ascend_sim {
namespace {

using namespace AscendC;
using Catch::Matchers::ContainsSubstring;

constexpr Chip kDefaultChip = __NPU_ARCH__ == 3510 ? kAscend950 : kAtlasA2;

// Each core writes its block, and then twice takes its neighbour's. Its own buffer must last through the waits.
void rotate(Core& k, bool meets) {
  const uint64_t own = GetBlockIdx(), next = (own + 1) % GetBlockNum();
  const auto number = k.filled(32, own + 1), passed = k.buffer(32);
  DataCopy(k.y[32 * own], number, 32);
  for (int round = 0; round < 2; ++round) {
    if (meets) SyncAll();
    DataCopy(passed, k.y[32 * next], 32);
    SyncAll();
    DataCopy(k.y[32 * own], passed, 32);
  }
  DataCopy(k.y[96 + 32 * own], number, 32);
}

TEST_CASE("cores see each other's writes after a SyncAll, and keep their own memory" ON_CHIP) {
  Bench bench;
  CHECK_THROWS_WITH(bench.run(3, [](Core& k) { rotate(k, false); }), ContainsSubstring("two-cores"));
  bench.run(3, [](Core& k) { rotate(k, true); });
  CHECK(std::vector<int>{bench.y[0], bench.y[32], bench.y[64], bench.y[96], bench.y[128], bench.y[160]} ==
        std::vector{3, 1, 2, 1, 2, 3});
}

TEST_CASE("a SyncAll that some core misses is a hang" ON_CHIP) {
  Bench bench;
  for (const int common : {0, 1}) {
    for (const int64_t absent : {0, 1, 2}) {
      const auto kernel = [&](Core& /*k*/) {
        for (int i = GetBlockIdx() == absent ? 1 : 0; i <= common; ++i) SyncAll();
      };
      CHECK_THROWS_WITH(bench.run(3, kernel), ContainsSubstring("hang: ") && ContainsSubstring("SyncAll"));
    }
  }
}

TEST_CASE("the rest of a buffer's last block is the kernel's unless the rule is on" ON_CHIP) {
  const auto write = [](const Chip& chip, uint32_t bytes) {
    Bench bench(chip);
    bench.y.resize(5);
    bench.run(1, [&](Core& k) { DataCopy(k.y, k.filled(64, 0x07070707), bytes); });
    return bench.y;
  };
  CHECK(write(kDefaultChip, 32) == std::vector<uint8_t>(5, 7));
  CHECK_THROWS_WITH(write(kDefaultChip, 64), ContainsSubstring("bounds"));
  CHECK_THROWS_WITH(write(kChip, 32), ContainsSubstring("bounds"));
}

TEST_CASE("a write through a plain pointer beside a buffer is reported" ON_CHIP) {
  for (const int at : {-1, 132}) {
    std::vector<uint8_t> output(32);
    Device device(kDefaultChip);
    uint8_t* y = device.output(output.data(), output.size());
    CHECK_NOTHROW(device.launch(1, [&] { y[31] = 1; }));
    CHECK_THROWS_WITH(device.launch(1, [&] { y[at] = 1; }),
                      ContainsSubstring(at < 0 ? "before an output" : "past an output"));
  }
}

TEST_CASE("a rule that is switched off is no fault, and no pass where the simulator cannot go on" ON_CHIP) {
  setenv("SLICECHECK_ASCEND_RULES", "-Two-Cores, -bounds,last-block -auto-sync", 1);
  const Chip chip = with_users_switches(kDefaultChip);
  setenv("SLICECHECK_ASCEND_RULES", "-races", 1);
  CHECK_THROWS_WITH(with_users_switches(kDefaultChip), ContainsSubstring("'races'"));
  unsetenv("SLICECHECK_ASCEND_RULES");
  CHECK((chip.enforces(Rule::kLastBlock) && !chip.enforces(Rule::kNdDmaCache) && !chip.auto_sync));

  Bench bench(chip);
  CHECK_NOTHROW(bench.run(2, [](Core& k) { DataCopy(k.y, k.filled(32), 32); }));
  try {
    bench.run(1, [](Core& k) { DataCopy(k.y[kGlobalBytes], k.filled(32), 32); });
    FAIL("it went on");
  } catch (const Fault& fault) {
    CHECK(fault.rule() == Rule::kNotSimulated);
  }
}

}  // namespace
}  // namespace slicecheck::ascend_sim
