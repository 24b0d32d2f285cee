// Runs plans on the CPU. `src` and `dst` point at the tensors' first elements, and the tensors do not overlap.
#pragma once

#include <cstdint>

#include "impl/cpu/pool.h"
#include "impl/plan.h"

namespace slicecheck::impl::cpu {

// With a pool, a plan that writes at least this much is split among its workers.
inline constexpr int64_t kParallelBytes = int64_t{512} * 1024;

void copy(const Plan& plan, const void* src, void* dst, const Pool* pool = nullptr);
void fill(const Plan& plan, const Pattern& pattern, void* dst, const Pool* pool = nullptr);

// Only the plan's elements [begin, end), counted row-major.
void copy_part(const Plan& plan, const void* src, void* dst, int64_t begin, int64_t end);

}  // namespace slicecheck::impl::cpu
