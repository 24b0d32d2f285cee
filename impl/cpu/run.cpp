// Decides whether a job is shared among threads, and whether it writes past the caches.
#include "impl/cpu/run.h"

#include <algorithm>
#include <cstdlib>

#include "impl/cpu/kernels.h"
#include "impl/cpu/walk.h"

namespace slicecheck::impl::cpu {
namespace {

// Roughly the size of a core's own caches.
constexpr int64_t kFarBytes = int64_t{768} << 10;
// The ends of a streamed row go through the caches, so a shorter one is staged if the output is dense.
constexpr int64_t kStreamedRowBytes = 8192;

// Roughly, the bytes of the cache lines that are read and written.
int64_t traffic_bytes(const Job& job, int64_t units) {
  const Axis& row = job.loops[job.depth - 1];
  const auto share = [&](int64_t stride) { return std::min(std::abs(stride), job.unit_bytes + kLineBytes); };
  const bool whole_lines = job.path == Path::kTransposed || job.path == Path::kTiled || job.path == Path::kInterleaved;
  return units * (share(row.dst_stride_bytes) + (whole_lines ? job.unit_bytes : share(row.src_stride_bytes)));
}

// Fits the job to data that is beyond a core's own caches, and returns the path that this adds.
Paths fit_to_memory(const Plan& plan, Job& job, bool streams) {
  const int64_t row_bytes = job.loops[job.depth - 1].extent * job.unit_bytes;
  const bool steps = job.path == Path::kStepped || job.path == Path::kReversed;
  if (streams && row_bytes >= kStreamedRowBytes) {
    if (steps) {
      job.reach = Reach::kStreamed;
      return bit(Path::kStreamedSteps);
    }
    if (job.path == Path::kContiguous || job.path == Path::kFill) {
      job.path = job.path == Path::kFill ? Path::kFillStreamed : Path::kStreamed;
      job.kernel = contiguous_kernel(job.path);
      return 0;
    }
  }
  if (streams && !is_fill(job.path) && job.loops == plan.axes.data() && can_be_staged(job)) return bit(Path::kStaged);
  if (streams && job.path == Path::kContiguous) {  // short rows with gaps between them
    job.kernel = contiguous_kernel(job.path = Path::kStreamed);
    return 0;
  }
  if (!steps || row_bytes < kFetchedRowBytes) return 0;
  job.reach = Reach::kFar;
  return bit(Path::kFetchedSteps);
}

Paths run_large(const Plan& plan, Job& job, const std::byte* src, std::byte* dst, const Pool* pool,
                int64_t streaming_bytes) {
  const int64_t units = unit_count(job), traffic = traffic_bytes(job, units);
  const bool streams = traffic >= streaming_bytes;
  const Paths fitted = streams || traffic >= kFarBytes ? fit_to_memory(plan, job, streams) : 0;
  const bool staged = fitted == bit(Path::kStaged);

  int64_t tasks = pool == nullptr ? 1 : std::min<int64_t>(pool->workers, traffic / pool->grain_bytes);
  if (tasks < 1 || (tasks > 1 && !writes_are_nested(plan))) tasks = 1;
  const int64_t share = ((units - 1) / tasks / 64 + 1) * 64;  // whole cache lines of a dense output
  auto part = [&](int64_t task) {
    (staged ? walk_staged : walk)(job, src, dst, task * share, std::min((task + 1) * share, units));
    if (streams) finish_streaming();
  };
  const Paths paths = bit(job.path) | fitted;
  if (share >= units) {
    part(0);
    return paths;
  }
  pool->run(
      pool->context, (units - 1) / share + 1,
      [](void* call, int64_t task) { (*static_cast<decltype(part)*>(call))(task); }, &part);
  return paths | bit(is_fill(job.path) ? Path::kFillThreaded : Path::kThreaded);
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
