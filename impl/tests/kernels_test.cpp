// Each buffer ends exactly where its data does, so that AddressSanitizer sees any stray access.

#include <algorithm>
#include <cstring>
#include <set>
#include <string>
#include <vector>

#include "impl/cpu/highway_pool.h"
#include "impl/cpu/kernels.h"
#include "impl/cpu/prepared.h"
#include "impl/cpu/scramble.h"
#include "impl/front/builder.h"
#include "impl/tests/each_target.h"

namespace slicecheck::impl {
namespace {

using Bytes = std::vector<uint8_t>;
using List = std::vector<int64_t>;

Bytes numbered(int64_t size) {
  Bytes bytes(size);
  for (int64_t i = 0; i < size; ++i) bytes[i] = static_cast<uint8_t>(i % 251 + i / 251 * 7 + 1);
  return bytes;
}

// The rows start so many bytes into their buffers.
void check_row(int width, int64_t step, int64_t count, int64_t from, int64_t to) {
  CAPTURE(width, step, count, from, to);
  const int64_t span = (count - 1) * std::abs(step) + 1, first = step > 0 ? 0 : span - 1;
  const Bytes input = numbered(from + span * width);
  Bytes output(to + count * width), prepared_output = output, expected = output;
  for (int64_t i = 0; i < count; ++i)
    std::memcpy(&expected[to + i * width], &input[from + (first + i * step) * width], width);

  Region region;
  RegionBuilder(region).keep({first, step, count});
  const Plan plan = plan_slice(width, region, List{1});
  cpu::copy(plan, &input[from], &output[to]);
  cpu::Prepared prepared;
  cpu::prepare_copy(plan, prepared)(&prepared, &input[from], &prepared_output[to]);
  REQUIRE((output == expected && prepared_output == expected));
}

// Three axes that do not merge, of one-byte elements.
Plan ragged_plan(int64_t rows, int64_t row) {
  Region region;
  RegionBuilder builder(region);
  for (const Run& run : {Run{2, -1, 3}, Run{0, 1, rows}, Run{1, 1, row}}) builder.keep(run);
  return plan_slice(1, region, List{rows * (row + 1), row + 1, 1});
}

TEST_CASE("dispatch follows the chosen target") {
  std::set<std::string> names;
  on_each_target([&] { names.insert(cpu::target_name()); });
  CHECK(names.size() == hwy::SupportedAndGeneratedTargets().size());
}

TEST_CASE("a scrambled order stays inside each round, and takes no step twice in a row") {
  std::set<int64_t> seen;
  for (int64_t block = 0; block < 256; block += 4) {
    const auto at = [&](int64_t later) { return cpu::scrambled<4>(block + 4 * later); };
    CHECK(seen.insert(at(0)).second);
    CHECK(at(0) % 4 == 0);
    CHECK(cpu::in_whole_rounds<4>(at(0)) == cpu::in_whole_rounds<4>(block));
    CHECK(at(2) - at(1) != at(1) - at(0));
  }
}

TEST_CASE("a row is copied at every length up to three vectors, each width, small step and misalignment") {
  on_each_target([] {
    for (const int width : {1, 2, 4, 8, 16}) {
      for (const int64_t step : {1, 2, 3, 4, 5, -1, -2, -3, -4, -5}) {
        for (int64_t count = 1; count <= 3 * 64 / width + 2; ++count) {
          for (const int64_t misalignment : {0, 1, 11}) check_row(width, step, count, misalignment, misalignment);
        }
      }
    }
  });
}

TEST_CASE("a long stepped row is copied from each place in a cache line to each other") {
  on_each_target([] {
    for (const int64_t step : {2, -1, 3}) {
      for (int64_t from = 0; from < cpu::kLineBytes; ++from) {
        for (int64_t to = 0; to < cpu::kLineBytes; ++to) check_row(2, step, to % 8 == 0 ? 4200 : 320 + from, from, to);
      }
    }
  });
}

TEST_CASE("a fill needs no plan if it is dense in any order") {
  const auto bytes = [](const List& shape, const List& strides) {
    return cpu::small_dense_bytes(2, shape, strides, nullptr);
  };
  CHECK(bytes({3, 4, 5}, {20, 5, 1}) == 120);
  CHECK(bytes({3, 4, 5}, {1, 15, 3}) == 120);
  CHECK(bytes({1, 3, 1, 4, 5}, {7, 5, 1, 15, 1}) == 120);
  CHECK(bytes({3, 4, 5}, {1, 16, 3}) == 0);
  CHECK(bytes({2, 2, 2}, {1, 1, 4}) == 0);
  CHECK(bytes({3, 4}, {-1, 3}) == 0);
  CHECK(bytes({0, 4}, {1, 0}) == 0);
}

TEST_CASE("a row is filled at every length up to three vectors, and its gaps are left alone") {
  on_each_target([] {
    for (const int width : {1, 2, 4, 8, 16}) {
      Pattern pattern;
      for (size_t i = 0; i < pattern.size(); ++i) pattern[i] = static_cast<std::byte>(0xe0 + i % width);
      for (const int64_t stride : {1, 2, 3, 7, 16, 33}) {
        for (int64_t count = 1; count <= 3 * 64 / width + 2; ++count) {
          CAPTURE(width, stride, count);
          Bytes target = numbered(3 + ((count - 1) * stride + 1) * width), expected = target;
          for (int64_t i = 0; i < count; ++i) std::memcpy(&expected[3 + i * stride * width], pattern.data(), width);
          cpu::fill(plan_fill(width, List{count}, List{stride}), pattern, &target[3]);
          REQUIRE(target == expected);
        }
      }
    }
  });
}

TEST_CASE("a row beyond L2 is filled at each width and misalignment") {
  on_each_target([] {
    for (const int width : {1, 2, 4, 8, 16}) {
      for (const int period : {width, std::min(width, 8)}) {
        Pattern pattern;
        for (size_t i = 0; i < pattern.size(); ++i) pattern[i] = static_cast<std::byte>(0xe0 + i % period);
        for (const int64_t first : {0, 3, 24}) {
          CAPTURE(width, period, first);
          const int64_t count = (1 << 20) / width + first;
          Bytes target(first + count * width + 1), expected = target;
          for (int64_t i = 0; i < count; ++i) std::memcpy(&expected[first + i * width], pattern.data(), width);
          cpu::fill(plan_fill(width, List{count}, List{1}), pattern, &target[first]);
          REQUIRE((target == expected));
        }
      }
    }
  });
}

TEST_CASE("short runs are filled at every length and gap, all through a cache line") {
  on_each_target([] {
    for (int64_t stride = 2; stride <= cpu::kWidestMaskedStride + 1; ++stride) {
      for (int64_t run = 1; run < stride; ++run) {
        for (int64_t first = run % 3; first < cpu::kLineBytes; first += 3) {
          const int64_t runs = first % 2 == 0 ? 24 + first : 800 / stride + first;  // the long rows are stored on lines
          CAPTURE(stride, run, first);
          Bytes target(first + (runs - 1) * stride + run, 1), expected = target;
          for (int64_t i = 0; i < runs; ++i) std::memset(&expected[first + i * stride], 0, run);
          cpu::fill(plan_fill(1, List{runs, run}, List{stride, 1}), Pattern{}, &target[first]);
          REQUIRE(target == expected);
        }
      }
    }
  });
}

TEST_CASE("short runs are assigned at every length, gap, direction and place in a cache line") {
  on_each_target([] {
    for (const int64_t stride : {2, 3, 4, 7, 8, 16, 21}) {
      for (const int64_t run : {int64_t{1}, stride / 2, stride - 1}) {
        for (const int64_t step : {run, -run, int64_t{0}, 2 * run}) {
          for (int64_t first = 0; first < cpu::kLineBytes; ++first) {
            CAPTURE(stride, run, step, first);
            const List shape{260 + first, run};
            const Bytes value = numbered((shape[0] - 1) * std::abs(step) + run);
            const uint8_t* from = step < 0 ? &value[value.size() - run] : value.data();
            Bytes target(first + (shape[0] - 1) * stride + run), expected = target;
            for (int64_t i = 0; i < shape[0]; ++i) std::memcpy(&expected[first + i * stride], from + i * step, run);
            cpu::copy(plan_copy(1, whole_view(shape, List{step, 1}), whole_view(shape, List{stride, 1})), from,
                      &target[first]);
            REQUIRE((target == expected));
          }
        }
      }
    }
  });
}

TEST_CASE("any part of a plan runs alone and writes only itself") {
  const Plan plan = ragged_plan(4, 5);
  const Bytes input = numbered(int64_t{3} * 4 * 6);
  Bytes whole(plan.elements);
  cpu::copy(plan, input.data(), whole.data());
  for (int64_t begin = 0; begin <= plan.elements; ++begin) {
    for (int64_t end = begin; end <= plan.elements; ++end) {
      CAPTURE(begin, end);
      Bytes part(plan.elements), expected(plan.elements);
      std::copy(whole.begin() + begin, whole.begin() + end, expected.begin() + begin);
      cpu::copy_part(plan, input.data(), part.data(), begin, end);
      REQUIRE(part == expected);
    }
  }
}

TEST_CASE("threads give the result of one thread") {
  constexpr int64_t kRows = 701, kRow = 333;
  const Plan plan = ragged_plan(kRows, kRow);

  const Bytes input = numbered(3 * kRows * (kRow + 1));
  const Plan gaps = plan_fill(1, List{3 * kRows, kRow}, List{kRow + 1, 1});
  Bytes copied(plan.elements), filled = input;
  cpu::copy(plan, input.data(), copied.data());
  cpu::fill(gaps, Pattern{}, filled.data());

  for (const size_t threads : {0, 1, 4}) {
    hwy::ThreadPool workers(threads);
    const cpu::Pool pool = cpu::pool_of(workers, 4096);
    Bytes output(plan.elements), target = input;
    const cpu::Paths paths =
        cpu::copy(plan, input.data(), output.data(), &pool) | cpu::fill(gaps, Pattern{}, target.data(), &pool);
    constexpr cpu::Paths kThreaded = bit(cpu::Path::kThreaded) | bit(cpu::Path::kFillThreaded);
    CHECK((paths & kThreaded) == (threads > 0 ? kThreaded : 0));
    CHECK((output == copied));
    CHECK((target == filled));
  }
}

}  // namespace
}  // namespace slicecheck::impl
