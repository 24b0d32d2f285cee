// Runs plans on the CPU. `src` and `dst` point at the tensors' first elements, and the tensors do not overlap.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "impl/cpu/copy_few.h"
#include "impl/cpu/copy_short.h"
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

inline bool is_one_run(const Plan& plan) {
  return plan.rank == 1 && plan.axes[0].src_stride_bytes == plan.width_bytes &&
         plan.axes[0].dst_stride_bytes == plan.width_bytes;
}

// One small run, or a few elements, take less time to copy than a job takes to prepare.
inline Paths copy(const Plan& plan, const void* src, void* dst, const Pool* pool = nullptr,
                  int64_t streaming_bytes = kStreamingBytes) {
  const auto* from = static_cast<const std::byte*>(src);
  auto* to = static_cast<std::byte*>(dst);
  const int64_t bytes = plan.elements * plan.width_bytes;
  if (!is_one_run(plan) || bytes >= kSmallBytes) {
    if (!has_few_elements(plan)) return copy_as_job(plan, from, to, pool, streaming_bytes);
    with_width(plan.width_bytes, [&](auto width) {
      copy_few<width>(plan.axes.data(), plan.rank, from + plan.src_offset_bytes, to + plan.dst_offset_bytes);
    });
    return bit(Path::kFew);
  }
  if (bytes <= 32) {
    copy_short<false>(from + plan.src_offset_bytes, to + plan.dst_offset_bytes, bytes);
  } else {
    copy_small(from + plan.src_offset_bytes, to + plan.dst_offset_bytes, bytes);
  }
  return bit(Path::kSmall);
}

Paths fill(const Plan& plan, const Pattern& pattern, void* dst, const Pool* pool = nullptr,
           int64_t streaming_bytes = kStreamingBytes);

// The bytes of a target that is dense, with its axes in any order, and neither threaded nor streamed, which
// fill_small() takes with no plan; otherwise 0.
inline int64_t small_dense_bytes(int width_bytes, Ints shape, Ints strides_elements, const Pool* pool) {
  const int64_t limit_bytes = pool != nullptr ? 32 << 10 : 1 << 20;
  int64_t elements = 1;
  size_t outer = shape.size();
  for (; outer > 0 && strides_elements[outer - 1] == elements; elements *= shape[--outer]) {
    if ((elements | shape[outer - 1]) >= limit_bytes) return 0;
  }
  // The axes that are out of order are sought by their strides, which grow, so that none is found twice.
  for (auto left = std::ranges::count_if(shape.first(outer), [](int64_t side) { return side != 1; }); left > 0;
       --left) {
    size_t axis = outer;
    while (axis > 0 && (strides_elements[axis - 1] != elements || shape[axis - 1] == 1)) --axis;
    if (axis == 0 || (elements | shape[axis - 1]) >= limit_bytes) return 0;
    elements *= shape[axis - 1];
  }
  return elements * width_bytes < limit_bytes ? elements * width_bytes : 0;
}

// Only the plan's elements [begin, end), counted row-major.
void copy_part(const Plan& plan, const void* src, void* dst, int64_t begin, int64_t end);

}  // namespace slicecheck::impl::cpu
