// The one shrinker: the cases that are a step simpler than a given one.
#pragma once

#include <vector>

#include "harness/generate/complexity.h"

namespace slicecheck {

// Simplest first. Each keeps the op, dialect and dtype, and is valid, or not by the same rule, as `c` is. None has an
// `expect`, or comes under a disputed rule that `c` does not.
std::vector<Case> smaller(const Case& c);

// Whether a change of a call has brought it under a disputed rule, where a failure may be only another reading.
bool adds_dispute(const Ruling& before, const Ruling& after);

}  // namespace slicecheck
