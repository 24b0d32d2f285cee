// Plans: a slice or a fill as a few nested loops over bytes.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "harness/faults/rules.h"

namespace slicecheck::faults {

struct Loop {
  int64_t count, pitch;
};
using Loops = std::span<const Loop>;

// Distances are in bytes, from element (0, 0, ...) of the tensor. There is at least one loop, the outermost first.
struct Plan {
  int64_t width = 0, offset = 0;
  size_t depth = 0;
  std::array<Loop, kMaxRank> storage{};

  Loops loops() const { return {storage.data(), depth}; }
};

// Neither takes an empty region or tensor. Plans are cached, and one lasts until the next call.
const Plan& plan_slice(const DLTensor& input, const Region& region);
const Plan& plan_fill(const DLTensor& target);

}  // namespace slicecheck::faults
