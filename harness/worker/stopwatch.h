// Times a call, for the backends and the yardstick alike.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace slicecheck {

// One turn at the machine: a few samples of the seconds that one call takes. A short call is timed in batches, so that
// the clock's own cost is lost in them, and finding the size of a batch warms the caches.
template <class Call>
std::vector<double> take_turn(const Call& call) {
  constexpr double kBatchSeconds = 100e-6, kWarmUpSeconds = 400e-6, kTurnSeconds = 600e-6, kLongCallSeconds = 20e-3;
  const auto time = [&](int64_t calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int64_t i = 0; i < calls; ++i) call();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  int64_t calls = 1;
  for (double spent = 0; spent < kWarmUpSeconds;) {
    const double seconds = time(calls);
    if (calls == 1 && seconds > kLongCallSeconds) return {seconds};
    if (seconds < kBatchSeconds) calls *= 2;
    spent += seconds;
  }
  std::vector<double> samples;
  for (double spent = 0; spent < kTurnSeconds;) {
    const double seconds = time(calls);
    samples.push_back(seconds / static_cast<double>(calls));
    spent += seconds;
  }
  return samples;
}

}  // namespace slicecheck
