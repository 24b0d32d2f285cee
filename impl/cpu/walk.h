// Runs a job's loops. `src` and `dst` point at the tensors' first elements. Units are counted in the loops' order.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/cpu/job.h"

namespace slicecheck::impl::cpu {

int64_t unit_count(const Job& job);

// All of a job of at most two loops.
inline void run_kernel_once(const Job& job, const std::byte* src, std::byte* dst) {
  static constexpr Axis kOnce{1, 0, 0};
  job.kernel(job, src + job.src_offset_bytes, dst + job.dst_offset_bytes, job.depth == 2 ? job.loops[0] : kOnce,
             job.loops[job.depth - 1]);
}

// All of any job.
void walk_all(const Job& job, const std::byte* src, std::byte* dst);

// The units [begin, end).
void walk(const Job& job, const std::byte* src, std::byte* dst, int64_t begin, int64_t end);

// The same for a dense output, which goes through a small buffer and from there past the caches.
void walk_staged(const Job& job, const std::byte* src, std::byte* dst, int64_t begin, int64_t end);
bool can_be_staged(const Job& job);

}  // namespace slicecheck::impl::cpu
