// Runs plans on the CPU. `src` and `dst` point at the tensors' first elements, and the tensors do not overlap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "impl/cpu/kernels.h"
#include "impl/cpu/paths.h"
#include "impl/cpu/pool.h"
#include "impl/plan.h"

namespace slicecheck::impl::cpu {

// A call that reads and writes this much would push its own output out of the caches, so it writes past them.
inline constexpr int64_t kStreamingBytes = int64_t{20} << 20;

// Below this, a call is neither threaded nor streamed, and does not stop to ask.
inline constexpr int64_t kSmallBytes = 8192;

Paths copy_as_job(const Plan& plan, const std::byte* src, std::byte* dst, const Pool* pool, int64_t streaming_bytes);
Paths fill_as_job(const Plan& plan, const Pattern& pattern, std::byte* dst, const Pool* pool, int64_t streaming_bytes);

// Such a plan takes less time to run than a job takes to prepare.
inline bool is_one_small_run(const Plan& plan) {
  return plan.rank == 1 && plan.axes[0].dst_stride_bytes == plan.width_bytes &&
         plan.elements * plan.width_bytes < kSmallBytes;
}

inline Paths copy(const Plan& plan, const void* src, void* dst, const Pool* pool = nullptr,
                  int64_t streaming_bytes = kStreamingBytes) {
  const auto* from = static_cast<const std::byte*>(src);
  auto* to = static_cast<std::byte*>(dst);
  if (!is_one_small_run(plan) || plan.axes[0].src_stride_bytes != plan.width_bytes)
    return copy_as_job(plan, from, to, pool, streaming_bytes);
  std::memcpy(to + plan.dst_offset_bytes, from + plan.src_offset_bytes, plan.elements * plan.width_bytes);
  return bit(Path::kSmall);
}

inline Paths fill(const Plan& plan, const Pattern& pattern, void* dst, const Pool* pool = nullptr,
                  int64_t streaming_bytes = kStreamingBytes) {
  auto* to = static_cast<std::byte*>(dst);
  if (!is_one_small_run(plan)) return fill_as_job(plan, pattern, to, pool, streaming_bytes);
  fill_small(pattern, to + plan.dst_offset_bytes, plan.elements * plan.width_bytes, plan.width_bytes);
  return bit(Path::kFillSmall);
}

// Only the plan's elements [begin, end), counted row-major.
void copy_part(const Plan& plan, const void* src, void* dst, int64_t begin, int64_t end);

}  // namespace slicecheck::impl::cpu
