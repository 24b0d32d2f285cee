// What one call shows of the way that a backend took.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/worker/trace.h"

namespace slicecheck {

// One thing that a call may do: take a path, take an edge so many times, or find a comparison below, equal or above.
using Signal = uint64_t;

constexpr Signal signal_of(uint64_t site, uint8_t seen) { return site << 3U | seen; }
constexpr Signal site_of(Signal signal) { return signal_of(signal >> 3U, 0); }

// A cost is counted and not timed, so that a search repeats. Its unit is about what checking one byte takes.
inline constexpr int64_t kCallCost = 150'000;

struct Footprint {
  struct Comparison {
    Signal site;
    int64_t left, right;
    uint8_t constant_bytes;

    double difference() const { return static_cast<double>(left) - static_cast<double>(right); }
  };

  Footprint() = default;
  Footprint(uint64_t paths, std::span<const TraceEntry> trace);

  // The signals that only one of the two has, and the loops that turn more often in one.
  std::vector<Signal> differences(const Footprint& other) const;

  // Of the signal's site, or null.
  const Comparison* comparison(Signal signal) const;

  std::vector<Signal> signals;          // sorted
  std::vector<Comparison> comparisons;  // the same, by site
  // The edges that were taken more often than signals say, each with its count.
  std::vector<std::pair<Signal, uint32_t>> loops;
  int64_t cost = kCallCost;
  bool failed = false;  // in a way that is new, or that leaves no trace
};

}  // namespace slicecheck
