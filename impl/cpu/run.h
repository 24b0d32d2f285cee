// Runs plans on the CPU. `src` and `dst` point at the tensors' first elements, and the tensors do not overlap.
#pragma once

#include <cstdint>

#include "impl/cpu/paths.h"
#include "impl/cpu/pool.h"
#include "impl/plan.h"

namespace slicecheck::impl::cpu {

// A call that reads and writes this much would push its own output out of the caches, so it writes past them.
inline constexpr int64_t kStreamingBytes = int64_t{20} << 20;

Paths copy(const Plan& plan, const void* src, void* dst, const Pool* pool = nullptr,
           int64_t streaming_bytes = kStreamingBytes);
Paths fill(const Plan& plan, const Pattern& pattern, void* dst, const Pool* pool = nullptr,
           int64_t streaming_bytes = kStreamingBytes);

// Only the plan's elements [begin, end), counted row-major.
void copy_part(const Plan& plan, const void* src, void* dst, int64_t begin, int64_t end);

}  // namespace slicecheck::impl::cpu
