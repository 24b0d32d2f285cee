#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <latch>

#include "impl/api/tests/support.h"

namespace slicecheck::kernels {
namespace {

constexpr int64_t kLargeBytes = int64_t{16} << 20;

// Whether input[first + size - 1 : first - 1 : -1], and then a fill of the result, come out right.
bool reverses_and_fills(const Bytes& input, int64_t first, int64_t size, const Pool* pool) {
  Bytes output(size);
  const List input_shape{std::ssize(input)}, shape{size};
  const Tensor to(output.data(), shape);
  const auto value = static_cast<uint8_t>(first);
  return slice({input.data(), input_shape}, {range(first + size - 1, first - 1, -1)}, to, pool).ok() &&
         std::equal(output.rbegin(), output.rend(), input.begin() + first) && fill(to, value, pool).ok() &&
         std::ranges::count(output, value) == size;
}

TEST_CASE("a large call is split on the caller's pool, and a small one is not") {
  const Bytes input = numbered(1 + kLargeBytes);
  int64_t tasks = 0;
  const Pool pool = counting_pool(tasks);
  CHECK(reverses_and_fills(input, 1, 1000, &pool));
  CHECK(tasks == 0);
  CHECK(reverses_and_fills(input, 1, kLargeBytes, &pool));
  CHECK(tasks >= 4);  // at least two for each call
}

TEST_CASE("calls from several threads at once each get their own result, from the process's first call on") {
  constexpr int kThreads = 6, kRounds = 20'000;
  const Bytes input = numbered(kThreads + kLargeBytes);
  std::array<int, kThreads> right{};
  std::latch start(kThreads);
  std::array<std::jthread, kThreads> threads;
  for (int thread = 0; thread < kThreads; ++thread) {
    threads[thread] = std::jthread([&, thread] {
      start.arrive_and_wait();
      for (int round = 1; round <= kRounds; ++round) {
        const int64_t size = round == kRounds / 2 ? kLargeBytes : 1 + (round * (thread + 1)) % 300;
        right[thread] += reverses_and_fills(input, thread + 1, size, &kFreshThreads) ? 1 : 0;
      }
    });
  }
  for (std::jthread& thread : threads) thread.join();
  CHECK(std::ranges::count(right, kRounds) == kThreads);
}

}  // namespace
}  // namespace slicecheck::kernels
