#include "impl/cpu/run.h"

#include <cstdlib>

#include "impl/cpu/schedule.h"
#include "impl/cpu/walk.h"

namespace slicecheck::impl::cpu {
namespace {

[[gnu::noinline]] Paths run_large(const Plan& plan, Job& job, const std::byte* src, std::byte* dst, const Pool* pool,
                                  int64_t streaming_bytes) {
  const Schedule schedule = schedule_job(plan, job, pool, streaming_bytes);
  run_scheduled(job, schedule, src, dst);
  return schedule.paths;
}

// A few bytes may still lie in more lines than L1 holds.
bool is_sparse(const Job& job) {
  const Axis& row = job.loops[job.depth - 1];
  return row.extent >= 512 && (std::abs(row.src_stride_bytes) >= kLineBytes || row.dst_stride_bytes >= kLineBytes);
}

[[gnu::always_inline]] inline Paths run(const Plan& plan, Job& job, const std::byte* src, std::byte* dst,
                                        const Pool* pool, int64_t streaming_bytes) {
  if (plan.elements * plan.width_bytes >= kSmallBytes || is_sparse(job))
    return run_large(plan, job, src, dst, pool, streaming_bytes);
  job.depth <= 2 ? run_kernel_once(job, src, dst) : walk_all(job, src, dst);
  return bit(job.path);
}

// A source of one element is a pattern.
[[gnu::noinline]] Paths fill_from(const Plan& plan, const std::byte* element, std::byte* dst, const Pool* pool,
                                  int64_t streaming_bytes) {
  Pattern pattern;
  for (size_t at = 0; at < pattern.size(); ++at) pattern[at] = element[at & (plan.width_bytes - 1U)];
  Plan filling = plan;
  filling.src_offset_bytes = 0;
  return fill(filling, pattern, dst, pool, streaming_bytes);
}

bool reads_one_element(const Plan& plan) {
  for (int axis = plan.rank - 1; axis >= 0; --axis) {
    if (plan.axes[axis].src_stride_bytes != 0) return false;
  }
  return true;
}

}  // namespace

Paths copy_as_job(const Plan& plan, const std::byte* src, std::byte* dst, const Pool* pool, int64_t streaming_bytes) {
  if (plan.elements == 0) return 0;
  if (reads_one_element(plan)) return fill_from(plan, src + plan.src_offset_bytes, dst, pool, streaming_bytes);
  Job job;
  choose_copy(plan, Use::kOnce, job);
  return run(plan, job, src, dst, pool, streaming_bytes);
}

Paths fill(const Plan& plan, const Pattern& pattern, void* dst, const Pool* pool, int64_t streaming_bytes) {
  if (plan.elements == 0) return 0;
  Job job;
  choose_fill(plan, Use::kOnce, job);
  return run(plan, job, pattern.data(), static_cast<std::byte*>(dst), pool, streaming_bytes);
}

void copy_part(const Plan& plan, const void* src, void* dst, int64_t begin, int64_t end) {
  if (begin >= end) return;
  Job job;
  choose_copy_by_rows(plan, job);
  walk(job, static_cast<const std::byte*>(src), static_cast<std::byte*>(dst), begin, end);
}

}  // namespace slicecheck::impl::cpu
