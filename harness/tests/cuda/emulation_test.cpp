// The CUDA kernels on plans that cases seldom or never give, and the emulation on launches that are wrong on purpose.
#include <sys/mman.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstring>

#include "harness/backends/cuda/session.h"
#include "harness/generate/rng.h"
#include "impl/cuda/division.h"
#include "impl/cuda/variants.h"

namespace slicecheck::impl::cuda {
namespace {

// Axes are outermost first.
Plan plan_of(int width_bytes, const std::vector<Plan::Axis>& axes) {
  Plan plan{.width_bytes = width_bytes, .rank = static_cast<int>(axes.size()), .elements = 1, .axes = {}};
  std::ranges::copy(axes, plan.axes.begin());
  for (const auto& [extent, src_stride, dst_stride] : axes) {
    plan.elements *= extent;
    plan.src_offset_bytes -= std::min<int64_t>((extent - 1) * src_stride, 0);
    plan.dst_offset_bytes -= std::min<int64_t>((extent - 1) * dst_stride, 0);
  }
  return plan;
}

// Calls visit(source offset, destination offset) for each element.
template <class Visit>
void for_each_element(const Plan& plan, Visit visit) {
  for (int64_t number = 0; number < plan.elements; ++number) {
    int64_t src = plan.src_offset_bytes, dst = plan.dst_offset_bytes, rest = number;
    for (const auto& [extent, src_stride, dst_stride] : std::span(plan.axes).first(plan.rank)) {
      src += rest % extent * src_stride;
      dst += rest % extent * dst_stride;
      rest /= extent;
    }
    visit(src, dst);
  }
}

struct Draws {
  uint64_t state = 0;
  int64_t below(int64_t end) { return static_cast<int64_t>(mix(++state) % end); }

  // Nested strides in some order of the axes, with steps, gaps and reversals. Returns the bytes that they span.
  int64_t lay_out(std::vector<Plan::Axis>& axes, int64_t Plan::Axis::* stride, int64_t bytes, int64_t rarity) {
    const int64_t width = bytes, turn = below(rarity) == 0 ? below(std::ssize(axes)) : 0;
    for (int64_t i = std::ssize(axes); i-- > 0;) {
      Plan::Axis& axis = axes[(i + turn) % axes.size()];
      if (below(rarity) == 0) bytes += width * (1 + below(below(4) == 0 ? 40 : 3));
      axis.*stride = below(rarity + 1) == 0 ? -bytes : bytes;
      bytes *= axis.extent;
    }
    return bytes;
  }
};

// Address space that takes memory only where it is touched.
struct Sparse {
  static constexpr size_t kBytes = size_t{1} << 37;
  Sparse() { REQUIRE(data != MAP_FAILED); }
  ~Sparse() { munmap(data, kBytes); }

  uint8_t* data = static_cast<uint8_t*>(
      mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
};

constexpr Tuning kAsIfLarge{.large_units = 0};

}  // namespace

TEST_CASE("cuda: every kernel is reached, and matches a plain loop at any strides and alignment") {
  backends::cuda::Session session;
  Draws draws;
  uint64_t paths = 0;
  for (int round = 0; round < 4000; ++round) {
    const int width = 1 << draws.below(5);
    std::vector<Plan::Axis> axes(1 + draws.below(4));
    int64_t room = round % 100 == 0 ? 60000 / width : 2000;
    for (size_t k = axes.size(); k-- > 0; room /= axes[k].extent)
      axes[k].extent = 1 + draws.below(std::min<int64_t>(room, std::array{5, 70, 40000}[draws.below(3)]));
    const bool fills = draws.below(3) == 0;
    const int64_t src_bytes = fills ? 0 : draws.lay_out(axes, &Plan::Axis::src_stride_bytes, width, 2);
    const int64_t dst_bytes = draws.lay_out(axes, &Plan::Axis::dst_stride_bytes, width, 4);
    if (draws.below(16) == 0) axes[draws.below(std::ssize(axes))].src_stride_bytes = 0;
    const Plan plan = plan_of(width, axes);

    const int64_t grain = draws.below(4) == 0 ? 1 : width;
    const int64_t src_lead = draws.below(16) * grain, dst_lead = draws.below(16) * grain;
    std::vector<uint8_t> src(src_lead + src_bytes + width), due(dst_lead + dst_bytes, 0xee);
    for (uint8_t& byte : src) byte = draws.below(256);
    Pattern pattern;
    for (size_t at = 0; at < pattern.size(); at += width) std::memcpy(&pattern[at], &src[src_lead], width);
    for_each_element(plan,
                     [&](int64_t from, int64_t to) { std::memcpy(&due[dst_lead + to], &src[src_lead + from], width); });

    for (int mode = 0; mode < std::ssize(backends::cuda::kModes); ++mode) {
      CAPTURE(round, mode);
      std::vector<uint8_t> dst(due.size(), 0xee);
      paths |=
          fills ? session.fill(mode, plan, pattern, {dst, static_cast<size_t>(dst_lead)})
                : session.copy(mode, plan, {src, static_cast<size_t>(src_lead)}, {dst, static_cast<size_t>(dst_lead)});
      REQUIRE((dst == due));
    }
  }
  const std::vector<std::string> names = backends::cuda::path_names();
  for (size_t path = 0; path < names.size(); ++path) {
    CAPTURE(names[path]);
    CHECK((paths >> path & 1) == 1);
  }
}

TEST_CASE("cuda: offsets are right on both sides of 32 bits") {
  const Sparse src, dst;
  constexpr int64_t k4GiB = int64_t{1} << 32;
  const std::vector<std::pair<Plan, Variant>> table{
      {plan_of(1, {{2, k4GiB - 2, 1}}), {Method::kCopyUnits, 1, false}},
      {plan_of(1, {{2, k4GiB, 1}}), {Method::kCopyUnits, 1, true}},
      {plan_of(16, {{3, -4 * k4GiB, 7 * k4GiB}}), {Method::kCopyUnits, 16, false}},
      {plan_of(16, {{3, -9 * k4GiB, 16}}), {Method::kCopyUnits, 16, true}},
      {plan_of(1, {{2, 201 - k4GiB, k4GiB - 203}, {200, 1, 1}}), {Method::kCopyRows, 16, false}},
      {plan_of(1, {{3, 201, k4GiB + 3}, {200, 1, 1}}), {Method::kCopyRows, 16, true}},
      {plan_of(2, {{3, -k4GiB - 2, k4GiB + 6}, {1500, -2, 2}}), {Method::kCopyTiles, 2, false}}};
  Draws draws;
  for (const auto& row : table) {
    const Plan& plan = row.first;
    for_each_element(plan, [&](int64_t from, int64_t /*to*/) { src.data[from] = 1 + draws.below(255); });
    const Launch launch = prepare_copy(plan, src.data, dst.data, kAsIfLarge);
    CAPTURE(&row - table.data(), launch.variant);
    CHECK((kVariants.at(launch.variant) == row.second));
    emulate(launch, bounds_of(plan, src.data, dst.data));
    int64_t wrong = 0;
    for_each_element(plan, [&](int64_t from, int64_t to) { wrong += dst.data[to] != src.data[from]; });
    CHECK(wrong == 0);
  }
}

TEST_CASE("cuda: the last block of a grid of over 2^32 elements writes the output's end") {
  const Sparse src, dst;
  constexpr int64_t kRows = (int64_t{1} << 28) + 77;
  for (const int64_t step : {1, -1, 100}) {
    CAPTURE(step);
    const int64_t columns = step == 1 ? 300 : 17;
    const Plan plan = plan_of(1, {{kRows, step == 100 ? 7 : columns + 1, columns}, {columns, step, 1}});
    const auto source_of = [&](int64_t at) {
      return plan.src_offset_bytes + at / columns * plan.axes[0].src_stride_bytes + at % columns * step;
    };
    for (int64_t at = plan.elements - 20000; at < plan.elements; ++at) src.data[source_of(at)] = mix(at + step);
    const Launch launch = prepare_copy(plan, src.data, dst.data, {.most_tile_bytes = step == -1 ? 16 << 10 : 0});
    CHECK(kVariants.at(launch.variant).wide == (step != -1));
    const int64_t stored =
        emulate_blocks(launch, bounds_of(plan, src.data, dst.data), launch.blocks - 1, launch.blocks);
    int64_t wrong = 0;
    for (int64_t at = plan.elements - stored; at < plan.elements; ++at)
      wrong += dst.data[at] != src.data[source_of(at)];
    CHECK(stored > 0);
    CHECK(wrong == 0);
  }
}

TEST_CASE("cuda: precomputed division is exact at the ends of its range") {
  int64_t wrong = 0;
  const auto check = [&](auto divisor, uint64_t by, uint64_t most) {
    for (const uint64_t number : {uint64_t{0}, by - 1, most / by * by - 1, most / by * by, most})
      wrong += number <= most && divisor.divide(number) != number / by;
  };
  for (uint32_t by = 1; by <= 1 << 15; ++by) check(small_divisor_of(by), by, (1 << 15) - 1);
  for (uint64_t i = 0; i < 20000; ++i) {
    const uint64_t by = std::max<uint64_t>(i < 189 ? (uint64_t{1} << i / 3) + i % 3 - 1 : mix(i) >> (1 + i % 63), 1);
    check(divisor_of<uint64_t>(by), by, INT64_MAX);
    if (by <= INT32_MAX) check(divisor_of<uint32_t>(by), by, INT32_MAX);
  }
  CHECK(wrong == 0);
}

TEST_CASE("cuda: the emulation names each kind of fault") {
  alignas(16) static std::array<uint8_t, 1 << 14> src, dst;
  const auto kind_after = [](const Plan& plan, void (*spoil)(Launch&)) -> std::string {
    Launch launch = prepare_copy(plan, src.data(), dst.data(), kAsIfLarge);
    spoil(launch);
    try {
      emulate(launch, bounds_of(plan, src.data(), dst.data()));
    } catch (const Fault& fault) {
      return {fault.what(), std::strchr(fault.what(), ':')};
    }
    return "none";
  };
  const Plan units = plan_of(16, {{9, 32, 16}}), tiles = plan_of(4, {{20, 512, 256}, {64, -4, 4}});
  CHECK(kind_after(units, [](Launch&) {}) == "none");
  CHECK(kind_after(units, [](Launch& l) { l.arguments.units.items.dst += 4; }) == "misaligned");
  CHECK(kind_after(units, [](Launch& l) { l.arguments.units.items.dst -= 16; }) == "store");
  CHECK(kind_after(units, [](Launch& l) { ++l.arguments.units.items.count; }) == "load");
  CHECK(kind_after(units, [](Launch& l) { --l.arguments.units.items.count; }) == "count");
  CHECK(kind_after(units, [](Launch& l) { l.arguments.units.walk.dst_step = 0; }) == "twice");
  CHECK(kind_after(units, [](Launch& l) { l.blocks = kMaxBlocks + 1; }) == "launch");
  CHECK(kind_after(tiles, [](Launch&) {}) == "none");
  CHECK(kind_after(tiles, [](Launch& l) { l.shared_bytes /= 2; }) == "shared");
  CHECK(kind_after(tiles, [](Launch& l) { l.arguments.tiles.pitch_bytes = 0; }) == "race");
  CHECK(kind_after(tiles, [](Launch& l) { --l.arguments.tiles.from.all_vectors; }) == "unset");
}

}  // namespace slicecheck::impl::cuda
