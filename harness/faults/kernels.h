// The kernels that run a plan. Their cores run one after another, so that every fault repeats.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/faults/plan.h"
#include "impl/types.h"

namespace slicecheck::faults {

inline constexpr int64_t kCores = 48;

void run_copy(const slicecheck_call& call, const Plan& plan, std::byte* output);
void run_fill(const slicecheck_call& call, const Plan& plan, const impl::Pattern& pattern);

}  // namespace slicecheck::faults
