// This needs about 9 GB of memory.
#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <cstring>

#include "impl/api/tests/support.h"

namespace slicecheck::kernels {
namespace {

constexpr int64_t k4GiB = int64_t{1} << 32;
constexpr int64_t kSize = (k4GiB + (int64_t{1} << 21)) / 60 * 60;  // rows of 3, 4, 5 and 12 divide it
constexpr uint8_t kUntouched = 255;                                // byte_at never gives it

// A slice of the input as rows of `row` bytes: `rows` of them from `first_row`, and of each, `columns`.
struct Cut {
  const char* name;
  int64_t row, first_row, row_step, rows, first_column, column_step, columns;
};

Item range_of(int64_t first, int64_t step, int64_t count) {
  const int64_t stop = first + count * step;
  return range(first, stop < 0 ? std::nullopt : std::optional(stop), step);
}

int64_t wrong_bytes(const Cut& cut, const uint8_t* input, const uint8_t* output) {
  int64_t wrong = 0;
  for (int64_t i = 0; i < cut.rows; ++i) {
    const uint8_t* from = input + (cut.first_row + i * cut.row_step) * cut.row + cut.first_column;
    for (int64_t j = 0; j < cut.columns; ++j) wrong += *output++ != from[j * cut.column_step] ? 1 : 0;
  }
  return wrong;
}

void check_slices() {
  const Bytes input = numbered(kSize);
  Bytes output(kSize);
  const std::array cuts{Cut{"contiguous", kSize, 0, 1, 1, 5, 1, kSize - 9},
                        Cut{"reversed", kSize, 0, 1, 1, kSize - 2, -1, kSize - 4},
                        Cut{"every second", kSize, 0, 1, 1, 1, 2, kSize / 2},
                        Cut{"every third, backwards", kSize, 0, 1, 1, kSize - 1, -3, kSize / 3},
                        Cut{"every 1001st", kSize, 0, 1, 1, 0, 1001, kSize / 1001},
                        Cut{"a step above 2^32", kSize, 0, 1, 1, 7, k4GiB + 1, 2},
                        Cut{"a start above 2^32", kSize, 0, 1, 1, k4GiB + 3, 1, 1000},
                        Cut{"short rows", 4, 0, 1, kSize / 4, 1, 1, 3},
                        Cut{"short rows, last first", 12, kSize / 12 - 1, -1, kSize / 12, 0, 1, 12},
                        Cut{"short rows, each reversed", 3, 0, 1, kSize / 3, 2, -1, 3}};
  for (const Cut& cut : cuts) {
    for (const Pool* pool : {static_cast<const Pool*>(nullptr), &kFreshThreads}) {
      CAPTURE(cut.name, pool != nullptr);
      const int64_t bytes = cut.rows * cut.columns, watched_bytes = std::min(bytes + 64, kSize);
      std::memset(output.data(), kUntouched, watched_bytes);
      const std::array index{range_of(cut.first_row, cut.row_step, cut.rows),
                             range_of(cut.first_column, cut.column_step, cut.columns)};
      REQUIRE(slice({input.data(), List{kSize / cut.row, cut.row}}, index, {output.data(), List{cut.rows, cut.columns}},
                    pool)
                  .ok());
      CHECK(wrong_bytes(cut, input.data(), output.data()) == 0);
      CHECK(std::count(output.begin() + bytes, output.begin() + watched_bytes, kUntouched) == watched_bytes - bytes);
    }
  }
}

void check_fills() {
  struct View {
    const char* name;
    int64_t first, rows, row_stride, columns, column_stride;
  };
  Bytes target(kSize);
  const std::array views{View{"contiguous", 3, 1, 0, kSize - 8, 1}, View{"reversed", kSize - 2, 1, 0, kSize - 4, -1},
                         View{"every third", 1, 1, 0, kSize / 3, 3}, View{"short rows", 1, kSize / 5, 5, 3, 1},
                         View{"a stride above 2^32", 9, 2, k4GiB + 1, 1000, 1}};
  for (const View& view : views) {
    for (const Pool* pool : {static_cast<const Pool*>(nullptr), &kFreshThreads}) {
      CAPTURE(view.name, pool != nullptr);
      std::ranges::fill(target, 0);
      REQUIRE(
          fill({&target[view.first], List{view.rows, view.columns}, List{view.row_stride, view.column_stride}}, 7, pool)
              .ok());
      int64_t reached = 0;
      for (int64_t i = 0; i < view.rows; ++i) {
        for (int64_t j = 0; j < view.columns; ++j)
          reached += target[view.first + i * view.row_stride + j * view.column_stride] == 7 ? 1 : 0;
      }
      CHECK(reached == view.rows * view.columns);
      CHECK(std::ranges::count(target, 0) == kSize - reached);
    }
  }
}

TEST_CASE("slices and fills of a tensor above 4 GiB are right, where offsets, strides and counts pass 2^32", "[slow]") {
  SECTION("slices") { check_slices(); }
  SECTION("fills") { check_fills(); }
}

}  // namespace
}  // namespace slicecheck::kernels
