// Random plans, also of kinds that no dialect produces, and running one on the simulator beside a plain loop.
#pragma once

#include <cstdint>
#include <ostream>

#include "impl/ascend/simulated.h"

namespace slicecheck::impl::ascend {

struct Job {
  Plan plan;
  bool fill;
  int period_bytes;  // of a fill's pattern
  size_t src_skew_bytes, dst_skew_bytes;
};

// A pure function of the seed.
Job draw_job(uint64_t seed);

std::ostream& operator<<(std::ostream& stream, const Job& job);

// Three cores with the least buffer that tiling allows, so that small tensors reuse buffers and fill them.
constexpr ascend_sim::Chip shrunk(ascend_sim::Chip chip) {
  chip.cores = 3;
  chip.buffer_bytes = 8192;
  return chip;
}

struct Checked {
  Tiling tiling;
  bool right;
};

// Throws ascend_sim::Fault.
Checked run_job(ascend_sim::Device& device, const Job& job);

}  // namespace slicecheck::impl::ascend
