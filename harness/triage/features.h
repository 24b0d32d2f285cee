// What is notable about a case. The features that survive shrinking are, roughly, those that the fault needs.
#pragma once

#include <cstdint>

#include "harness/cases/case.h"

namespace slicecheck {

// A set, one bit a feature. The simplest case has none.
using Features = uint64_t;

Features features_of(const Call& call, const Ruling& ruling);

}  // namespace slicecheck
