// The one shrinker: the cases that are a step simpler than a given one.
#pragma once

#include <vector>

#include "harness/generate/complexity.h"

namespace slicecheck {

// Simplest first. Each keeps the op, dialect and dtype, and is valid, or not by the same rule, as `c` is. None has an
// `expect`.
std::vector<Case> smaller(const Case& c);

}  // namespace slicecheck
