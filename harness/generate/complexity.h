// What shrinking lowers.
#pragma once

#include <array>
#include <cstdint>

#include "harness/model/case.h"

namespace slicecheck {

// "Simpler" as a sort key: fewer elements, then lower rank, no view, not empty, fewer words, smaller numbers, default
// data. Every step lowers it, so shrinking ends.
using Complexity = std::array<uint64_t, 8>;
Complexity complexity(const Case& c);
Complexity complexity(const Case& c, const Ruling& ruling);

}  // namespace slicecheck
