// Decides whether a job is shared among threads, and whether it writes past the caches.
#include "impl/cpu/run.h"

#include <algorithm>
#include <cstdlib>

#include "impl/cpu/kernels.h"
#include "impl/cpu/walk.h"

namespace slicecheck::impl::cpu {
namespace {

// The ends of a streamed row go through the caches, so a shorter one is staged.
constexpr int64_t kStreamedRowBytes = 8192;

// Whether each axis steps past all that lies inside it. If not, two threads might write one byte.
bool writes_are_disjoint(const Plan& plan) {
  int64_t span_bytes = plan.width_bytes;
  for (int axis = plan.rank - 1; axis >= 0; --axis) {
    if (plan.axes[axis].dst_stride_bytes < span_bytes) return false;
    span_bytes += (plan.axes[axis].extent - 1) * plan.axes[axis].dst_stride_bytes;
  }
  return true;
}

// Roughly, the bytes of the cache lines that are read and written.
int64_t traffic_bytes(const Job& job, int64_t units) {
  const Axis& row = job.loops[job.depth - 1];
  const auto share = [&](int64_t stride) { return std::min(std::abs(stride), job.unit_bytes + 64); };
  const bool whole_lines = job.path == Path::kTransposed || job.path == Path::kTiled || job.path == Path::kInterleaved;
  return units * (share(row.dst_stride_bytes) + (whole_lines ? job.unit_bytes : share(row.src_stride_bytes)));
}

Paths run_large(const Plan& plan, Job& job, const std::byte* src, std::byte* dst, const Pool* pool,
                int64_t streaming_bytes) {
  const int64_t units = unit_count(job), traffic = traffic_bytes(job, units);
  const bool is_fill = job.path >= Path::kFill, streams = traffic >= streaming_bytes;
  if (streams && (job.path == Path::kContiguous || job.path == Path::kFill) &&
      job.loops[job.depth - 1].extent * job.unit_bytes >= kStreamedRowBytes) {
    job.path = is_fill ? Path::kFillStreamed : Path::kStreamed;
    job.kernel = contiguous_kernel(job.path);
  }
  const bool staged =
      streams && !is_fill && job.path != Path::kStreamed && job.loops == plan.axes.data() && can_be_staged(job);

  int64_t tasks = pool == nullptr ? 1 : std::min<int64_t>(pool->workers, traffic / pool->grain_bytes);
  if (tasks < 1 || (tasks > 1 && !writes_are_disjoint(plan))) tasks = 1;
  const int64_t share = ((units - 1) / tasks / 64 + 1) * 64;  // whole cache lines of a dense output
  auto part = [&](int64_t task) {
    (staged ? walk_staged : walk)(job, src, dst, task * share, std::min((task + 1) * share, units));
    if (streams) finish_streaming();
  };
  const Paths paths = bit(job.path) | (staged ? bit(Path::kStaged) : 0);
  if (share >= units) {
    part(0);
    return paths;
  }
  pool->run(
      pool->context, (units - 1) / share + 1,
      [](void* call, int64_t task) { (*static_cast<decltype(part)*>(call))(task); }, &part);
  return paths | bit(is_fill ? Path::kFillThreaded : Path::kThreaded);
}

inline Paths run(const Plan& plan, Job& job, const std::byte* src, std::byte* dst, const Pool* pool,
                 int64_t streaming_bytes) {
  if (job.depth > 2 || plan.elements * plan.width_bytes >= kSmallBytes)
    return run_large(plan, job, src, dst, pool, streaming_bytes);
  static constexpr Axis kOnce{1, 0, 0};
  job.kernel(job, src + job.src_offset_bytes, dst + job.dst_offset_bytes, job.depth == 2 ? job.loops[0] : kOnce,
             job.loops[job.depth - 1]);
  return bit(job.path);
}

}  // namespace

Paths copy_as_job(const Plan& plan, const std::byte* src, std::byte* dst, const Pool* pool, int64_t streaming_bytes) {
  if (plan.elements == 0) return 0;
  Job job;
  prepare_copy(plan, job);
  return run(plan, job, src, dst, pool, streaming_bytes);
}

Paths fill(const Plan& plan, const Pattern& pattern, void* dst, const Pool* pool, int64_t streaming_bytes) {
  if (plan.elements == 0) return 0;
  Job job;
  prepare_fill(plan, job);
  return run(plan, job, pattern.data(), static_cast<std::byte*>(dst), pool, streaming_bytes);
}

void copy_part(const Plan& plan, const void* src, void* dst, int64_t begin, int64_t end) {
  if (begin >= end) return;
  Job job;
  prepare_copy_by_rows(plan, job);
  walk(job, static_cast<const std::byte*>(src), static_cast<std::byte*>(dst), begin, end);
}

}  // namespace slicecheck::impl::cpu
