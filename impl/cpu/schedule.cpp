#include "impl/cpu/schedule.h"

#include <algorithm>
#include <cstdlib>

#include "impl/cpu/kernels.h"
#include "impl/cpu/walk.h"

namespace slicecheck::impl::cpu {
namespace {

// Roughly the size of a core's own caches.
constexpr int64_t kFarBytes = int64_t{768} << 10;
// The ends of a streamed row go through the caches, so a shorter stepped one is staged if the output is dense. A row
// that is read forwards repays those ends soonest.
constexpr int64_t kStreamedForwardRowBytes = 512, kStreamedPackedRowBytes = 4096, kStreamedRowBytes = 8192;
// Inside L1 nothing needs fetching, and from memory the processor's own fetching is worth its waste.
constexpr int64_t kFewestScrambledBytes = 32 << 10, kMostScrambledBytes = 4 << 20;
// A string store loses to vectors within L2.
constexpr int64_t kStringRowBytes = 1 << 20;
// A shorter row has too few lines to reorder.
constexpr int64_t kScrambledRowBytes = 512;

// Roughly, the bytes of the cache lines that are read and written.
int64_t traffic_bytes(const Job& job, int64_t units) {
  const Axis& row = job.loops[job.depth - 1];
  const auto share = [&](int64_t stride) { return std::min(std::abs(stride), job.unit_bytes + kLineBytes); };
  const bool whole_lines = job.path == Path::kTransposed || job.path == Path::kTiled || job.path == Path::kInterleaved;
  return units * (share(row.dst_stride_bytes) + (whole_lines ? job.unit_bytes : share(row.src_stride_bytes)));
}

// Fits the job to data that is beyond a core's own caches, and returns the path that this adds.
Paths fit_to_memory(Job& job, bool streams) {
  const Axis& row = job.loops[job.depth - 1];
  const int64_t row_bytes = row.extent * job.unit_bytes;
  const bool steps = job.path == Path::kStepped || job.path == Path::kReversed;
  const bool is_long = row_bytes >= (row.src_stride_bytes > 0 ? kStreamedForwardRowBytes : kStreamedRowBytes);
  if (streams && (is_long || job.path == Path::kContiguous)) {
    if (steps) {
      job.reach = Reach::kStreamed;
      return bit(Path::kStreamedSteps);
    }
    if (job.path == Path::kContiguous || job.path == Path::kMemcpy || job.path == Path::kFill) {
      job.path = job.path == Path::kFill ? Path::kFillStreamed : Path::kStreamed;
      job.kernel = contiguous_kernel(job.path);
      return 0;
    }
  }
  if (streams && job.path == Path::kPacked && row_bytes >= kStreamedPackedRowBytes) {
    job.reach = Reach::kStreamed;
    return bit(Path::kStreamed);
  }
  // Staging needs units that are packed in the output, in its order.
  const bool in_order = job.path != Path::kTransposed && job.path != Path::kTiled && job.path != Path::kListedPlaces;
  const bool mostly_reads = std::abs(row.src_stride_bytes) > 4 * job.unit_bytes;
  // It fetches the gaps between runs too.
  const bool has_long_gaps =
      job.path == Path::kMoves && std::abs(row.src_stride_bytes) > job.unit_bytes + 2 * kLineBytes;
  if (streams && !is_fill(job.path) && in_order && !mostly_reads && !has_long_gaps && can_be_staged(job))
    return bit(Path::kStaged);
  if (job.path == Path::kContiguous || (job.path == Path::kFill && row_bytes >= kStringRowBytes))
    job.kernel = contiguous_kernel(job.path, Reach::kFar);
  if (job.path == Path::kPermuted || job.path == Path::kFillMasked) job.reach = Reach::kFar;
  if (!steps || row_bytes < kLongStepRowBytes) return 0;
  job.reach = Reach::kFar;
  return bit(Path::kFetchedSteps);
}

// Whether the job's rows are of a kind that a scrambled order helps.
bool suits_scrambling(const Job& job, int64_t traffic) {
  const Axis& row = job.loops[job.depth - 1];
  const int64_t row_bytes = row.extent * job.unit_bytes;
  switch (job.path) {
    case Path::kFillMoves:
      return true;
    case Path::kMoves:  // only the input is fetched
      return std::abs(row.src_stride_bytes) >= std::abs(row.dst_stride_bytes);
    case Path::kGathered:
      return std::abs(row.src_stride_bytes) >= kLineBytes;
    case Path::kContiguous:  // beyond L2, the processor's own fetching pays on rows that go forwards
      return job.depth > 1 && row_bytes >= kScrambledRowBytes &&
             (traffic < kFarBytes || job.loops[job.depth - 2].src_stride_bytes < 0);
    case Path::kStepped:
    case Path::kReversed:  // the vector at each end is not reordered
      return job.depth > 1 && row_bytes >= kScrambledRowBytes + 2 * kLineBytes;
    default:
      return false;
  }
}

// Returns the path that this adds, if any.
Paths scramble(Job& job, int64_t traffic) {
  if (traffic < kFewestScrambledBytes || traffic >= kMostScrambledBytes || !suits_scrambling(job, traffic) ||
      !has_line_vectors())
    return 0;
  const Path path = is_fill(job.path) ? Path::kFillScrambled : Path::kScrambled;
  if (job.path == Path::kMoves || job.path == Path::kFillMoves)
    job.kernel = move_kernel(path, job.run_bytes, job.depth);
  if (job.path == Path::kContiguous) job.kernel = contiguous_kernel(path);
  job.scrambles = true;
  return bit(path);
}

}  // namespace

Schedule schedule_job(const Plan& plan, Job& job, const Pool* pool, int64_t streaming_bytes) {
  const int64_t units = unit_count(job), traffic = traffic_bytes(job, units);
  const bool streams = traffic >= streaming_bytes;
  Paths fitted = streams ? 0 : scramble(job, traffic);
  if (fitted == 0 && (streams || traffic >= kFarBytes)) fitted = fit_to_memory(job, streams);
  Schedule schedule{.paths = bit(job.path) | fitted, .streams = streams, .units = units, .share = units};

  const int64_t tasks = pool == nullptr ? 1 : std::min<int64_t>(pool->workers, traffic / pool->grain_bytes);
  if (tasks < 2 || !writes_are_nested(plan)) return schedule;
  const int64_t share = ((units - 1) / tasks / 64 + 1) * 64;  // whole cache lines of a dense output
  if (share >= units) return schedule;
  schedule.share = share;
  schedule.pool = *pool;
  schedule.paths |= bit(is_fill(job.path) ? Path::kFillThreaded : Path::kThreaded);
  return schedule;
}

void run_scheduled(const Job& job, const Schedule& schedule, const std::byte* src, std::byte* dst) {
  const int64_t units = schedule.units, share = schedule.share;
  auto part = [&](int64_t task) {
    const bool staged = (schedule.paths & bit(Path::kStaged)) != 0;
    (staged ? walk_staged : walk)(job, src, dst, task * share, std::min((task + 1) * share, units));
    if (schedule.streams) finish_streaming();
  };
  if (share == units && !schedule.streams) return walk_all(job, src, dst);
  if (share == units) return part(0);
  schedule.pool.run(
      schedule.pool.context, (units - 1) / share + 1,
      [](void* call, int64_t task) { (*static_cast<decltype(part)*>(call))(task); }, &part);
}

}  // namespace slicecheck::impl::cpu
