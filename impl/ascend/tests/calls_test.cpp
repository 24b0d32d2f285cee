// What the simulator's calls do to the data, in the cases that our own kernels do not cover.
#include <algorithm>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstring>

#include "impl/ascend/tests/faults.h"

namespace slicecheck::ascend_sim {
namespace {

using namespace AscendC;
using Bytes = std::vector<uint8_t>;

TEST_CASE("DataCopy drops a last part of a block" ON_CHIP) {
  Bench bench;
  bench.run(1, [](Core& k) { DataCopy(k.y, k.filled(64), 63); });
  CHECK(bench.y[31] == 0);
  CHECK(bench.y[32] == 0xee);
}

TEST_CASE("DataCopy counts rows and gaps in blocks" ON_CHIP) {
  Bench bench;
  bench.run(1, [](Core& k) {
    const auto local = k.buffer(128), packed = k.buffer(64);
    DataCopy(local, k.x[1], DataCopyParams(2, 1, 1, 2));
    PipeBarrier<PIPE_ALL>();
    DataCopy(packed, local, DataCopyParams(2, 1, 2, 0));
    PipeBarrier<PIPE_ALL>();
    DataCopy(k.y, packed, DataCopyParams(2, 1, 0, 3));
  });
  CHECK(Bytes{bench.y[0], bench.y[31], bench.y[32], bench.y[127], bench.y[128]} == Bytes{1, 32, 0xee, 0xee, 65});
}

TEST_CASE("DataCopyPad counts gaps in bytes outside and in blocks inside, and pads each row" ON_CHIP) {
  Bench bench;
  bench.run(1, [](Core& k) {
    const auto local = k.buffer<uint16_t>(96);
    DataCopyPad(local, k.input<uint16_t>(), {2, 2, 3, 1, 0}, {true, 1, 1, 0xa0b0});
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(k.y, local.ReinterpretCast<uint8_t>(), {2, 6, 1, 1, 0});
  });
  CHECK(bench.first_bytes(14) == Bytes{0xb0, 0xa0, 0, 1, 0xb0, 0xa0, 0xee, 0xb0, 0xa0, 5, 6, 0xb0, 0xa0, 0xee});
}

TEST_CASE("Gather takes offsets in bytes from its base, and index arithmetic wraps" ON_CHIP) {
  Bench bench;
  bench.run(1, [](Core& k) {
    const auto source = k.buffer<uint16_t>(32), result = k.buffer<uint16_t>(32);
    const auto offsets = k.buffer<int32_t>(32);
    DataCopy(source, k.input<uint16_t>(), 16);
    CreateVecIndex(offsets, INT32_MAX - 1, 3);
    PipeBarrier<PIPE_ALL>();
    Muls(offsets, offsets, -4, 3);
    PipeBarrier<PIPE_V>();
    Gather(result, source, offsets.ReinterpretCast<uint32_t>(), 2, 3);
    k.show(result, 6);
  });
  CHECK(bench.first_bytes(6) == Bytes{10, 11, 6, 7, 2, 3});
}

template <class Byte>
void check_casts() {
  Bench bench;
  bench.run(1, [](Core& k) {
    const auto bytes = k.buffer<Byte>(256);
    const auto halves = k.buffer<half>(512);
    DataCopy(bytes, k.input<Byte>(), 256);
    PipeBarrier<PIPE_ALL>();
    Cast(halves, bytes, RoundMode::CAST_NONE, 256);
    k.show(halves, 512);
  });
  std::array<half, 256> widened{};
  std::memcpy(widened.data(), bench.y.data(), 512);
  for (int i = 0; i < 256; ++i) REQUIRE(static_cast<float>(widened[i]) == static_cast<Byte>(i));

  for (uint32_t i = 0; i < 65536; ++i) std::memcpy(&bench.x[2 * i], &i, 2);
  const std::array<std::pair<RoundMode, float (*)(float)>, 6> modes{{{RoundMode::CAST_NONE, std::nearbyintf},
                                                                     {RoundMode::CAST_RINT, std::nearbyintf},
                                                                     {RoundMode::CAST_FLOOR, std::floorf},
                                                                     {RoundMode::CAST_CEIL, std::ceilf},
                                                                     {RoundMode::CAST_ROUND, std::roundf},
                                                                     {RoundMode::CAST_TRUNC, std::truncf}}};
  for (const auto& [mode, round] : modes) {
    bench.run(1, [mode](Core& k) {
      const auto halves = k.buffer<half>(kGlobalBytes);
      DataCopy(halves, k.input<half>(), 65536);
      PipeBarrier<PIPE_ALL>();
      Cast(halves.ReinterpretCast<Byte>(), halves, mode, 65536);
      k.show(halves, 65536);
    });
    Bytes expected;
    for (uint32_t i = 0; i < 65536; ++i) {
      const auto value = static_cast<float>(std::bit_cast<half>(static_cast<uint16_t>(i)));
      using Limits = std::numeric_limits<Byte>;
      expected.push_back(
          std::isnan(value) ? 0 : static_cast<Byte>(std::clamp<float>(round(value), Limits::min(), Limits::max())));
    }
    CHECK(std::ranges::equal(bench.first_bytes(65536), expected));
  }
}

TEST_CASE("Cast widens every byte exactly, and rounds and saturates every half" ON_CHIP) {
  check_casts<uint8_t>();
  check_casts<int8_t>();
}

TEST_CASE("Duplicate with a mask writes only the chosen elements of each repeat" ON_CHIP) {
  Bench bench;
  bench.run(1, [](Core& k) {
    const auto local = k.filled<uint16_t>(1024);
    const uint64_t mask[2] = {0b10, 1};
    Duplicate(local, uint16_t{7}, mask, 2, 2, 16);
    PipeBarrier<PIPE_V>();
    Duplicate(local[16], uint16_t{9}, 2, 1, 1, 8);
    k.show(local, 1024);
  });
  Bytes expected(1024);
  expected[2] = expected[256] = expected[514] = expected[768] = 7;
  expected[32] = expected[34] = 9;
  CHECK(bench.first_bytes(1024) == expected);
  CHECK(broken_rule([](Core& k) { Duplicate(k.buffer<int32_t>(288), 1, 8, 2, 1, 8); }) == "none");
  CHECK(broken_rule([](Core& k) { Duplicate(k.buffer<int32_t>(288), 1, 9, 2, 1, 8); }) == "bounds");
  CHECK(broken_rule([](Core& k) { Duplicate(k.buffer<int32_t>(512), 1, 65, 1, 1, 8); }) == "range");
}

TEST_CASE("DataCopyPad counts DataCopyParams in bytes, and InitOutput fills elements" ON_CHIP) {
  Bench bench;
  bench.run(1, [](Core& k) {
    const auto local = k.buffer(64);
    DataCopyPad(local, k.x[1], DataCopyParams(2, 2, 3, 0), DataCopyPadParams(true, 1, 0, 99));
    pipe_barrier(PIPE_ALL);
    DataCopyPad(k.y, local, DataCopyParams(2, 3, 0, 0));
    InitOutput(k.y[6], 2, uint8_t{5});
  });
  CHECK(bench.first_bytes(9) == Bytes{99, 1, 2, 99, 6, 7, 5, 5, 0xee});
}

TEST_CASE("GetWithOffset counts bytes, and Reset frees the unified buffer" ON_CHIP) {
  Bench().run(1, [](Core& k) {
    k.buffer(kChip.buffer_bytes);
    k.pipe.Reset();
    TBuf<> scratch;
    k.pipe.InitBuffer(scratch, 128);
    CHECK(scratch.GetWithOffset<int32_t>(8, 64).GetPhyAddr() == scratch.Get<int32_t>().GetPhyAddr(16));
    CHECK(scratch.GetWithOffset<int32_t>(8, 64).GetSize() == 8);
    CHECK(scratch.GetWithOffset<int32_t>(99, 64).GetSize() == 16);
  });
}

TEST_CASE("an assertion that fails is a fault" ON_CHIP) {
  CHECK(broken_rule([](Core& /*k*/) { ASSERT(GetBlockNum() == 1); }) == "none");
  CHECK(broken_rule([](Core& /*k*/) { ascendc_assert(GetBlockNum() == 2, "%d cores", 2); }) == "protocol");
}

TEST_CASE("bfloat16_t rounds ties to even" ON_CHIP) {
  CHECK(bfloat16_t(0).bits == 0);
  CHECK(static_cast<float>(bfloat16_t(257)) == 256);
  CHECK(static_cast<float>(bfloat16_t(-259.0F)) == -260);
  CHECK(std::isnan(static_cast<float>(bfloat16_t(std::bit_cast<float>(0x7fffffffU)))));
}

#if __NPU_ARCH__ == 3510
template <const NdDmaConfig& kConfig>
Bytes padded_by_nddma(int bytes) {
  Bench bench;
  bench.run(1, [&](Core& k) {
    const auto local = k.buffer(32);
    NdDmaDci();
    DataCopy<uint8_t, 2, kConfig>(local, k.x[1], {{{1, 10}, {1, 3}, {2, 2}, {1, 0}, {0, 1}}, 99});
    k.show(local, bytes);
  });
  return bench.first_bytes(bytes);
}

TEST_CASE("NDDMA pads with a constant or the nearest element, unless its configuration sets no padding") {
  static constexpr NdDmaConfig kNearest{true}, kNoPadding{false, 0, 0, false};
  CHECK(padded_by_nddma<kDefaultNdDmaConfig>(9) == Bytes{99, 1, 2, 99, 11, 12, 99, 99, 99});
  CHECK(padded_by_nddma<kNearest>(9) == Bytes{1, 1, 2, 11, 11, 12, 11, 11, 12});
  CHECK(padded_by_nddma<kNoPadding>(2) == Bytes{1, 2});
}

TEST_CASE("NDDMA broadcasts and transposes") {
  Bench bench;
  bench.run(1, [](Core& k) {
    const auto local = k.buffer(32);
    NdDmaDci();
    DataCopy<uint8_t, 3>(local, k.x[1], {{{1, 10, 0}, {2, 1, 6}, {3, 2, 2}}, 0});
    k.show(local, 12);
  });
  CHECK(bench.first_bytes(12) == Bytes{1, 11, 2, 12, 3, 13, 1, 11, 2, 12, 3, 13});
}

TEST_CASE("a compact copy in loop mode rounds up only after each group of rows") {
  Bench bench;
  bench.run(1, [](Core& k) {
    const auto local = k.buffer(128);
    SetLoopModePara({2, 2, 10, 32, 100, 64}, DataCopyMVType::OUT_TO_UB);
    DataCopyPad<uint8_t, PaddingMode::Compact>(local, k.x, {2, 1, 2, 0, 0}, {});
    ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(k.y, local, {4, 2, 0, 0, 0});
  });
  CHECK(bench.first_bytes(8) == Bytes{0, 3, 10, 13, 100, 103, 110, 113});
}
#endif

}  // namespace
}  // namespace slicecheck::ascend_sim
