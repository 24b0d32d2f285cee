// The one shrinker: the cases that are a step simpler than a given one.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/cases/case.h"

namespace slicecheck {

// "Simpler" as a sort key: fewer elements, then lower rank, no view, not empty, fewer words, smaller numbers, default
// data. Every step lowers it, so shrinking ends.
using Complexity = std::array<uint64_t, 8>;
Complexity complexity(const Case& c);
Complexity complexity(const Case& c, const Ruling& ruling);

// Simplest first. Each keeps the op, dialect and dtype, and is valid, or not by the same rule, as `c` is. None has an
// `expect`.
std::vector<Case> smaller(const Case& c);

}  // namespace slicecheck
