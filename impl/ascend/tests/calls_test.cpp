// What the simulator's calls do to the data, in the cases that our own kernels do not cover.
#include <algorithm>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstring>

#include "impl/ascend/tests/bench.h"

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

#if __NPU_ARCH__ == 3510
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
