// Chooses the kernel for a plan. It is pure, and allocates nothing.
#include "impl/cpu/job.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "impl/cpu/kernels.h"

namespace slicecheck::impl::cpu {
namespace {

// Below this many elements, no table repays the time to make it.
constexpr int64_t kFewestForTable = 64;
// The same for a permutation's larger table, in runs or in the 16-byte vectors of a small step.
constexpr int64_t kFewestForPermutation = 256;
// A processor's string moves, which memcpy uses, are slow to start and no match for vectors inside L1.
constexpr int64_t kMemcpyRowBytes = 16384, kFewestMemcpyBytes = 20 << 10;
// A shorter innermost loop costs more to enter than to run.
constexpr int64_t kShortLoop = 12;

[[gnu::always_inline]] inline void begin(const Plan& plan, Job& job) {
  job.reach = Reach::kNear;
  job.scrambles = false;
  for (int axis = 0; axis < plan.rank; ++axis) {
    // Field by field, since a wider load would wait for the planner's stores.
    const volatile Axis& loop = plan.axes[axis];
    job.loops[axis] = {loop.extent, loop.src_stride_bytes, loop.dst_stride_bytes};
  }
  job.depth = plan.rank;
  job.unit_bytes = job.run_bytes = plan.width_bytes;
  job.src_offset_bytes = plan.src_offset_bytes;
  job.dst_offset_bytes = plan.dst_offset_bytes;
}

void use_contiguous(Path path, Job& job) {
  job.path = path;
  job.kernel = contiguous_kernel(path);
}

void use_moves(Path path, Job& job) {
  job.path = path;
  job.kernel = move_kernel(path, job.run_bytes, job.depth);
}

// Makes a contiguous row the unit, if it is short enough to move.
bool take_row_as_run(Job& job) {
  const int64_t bytes = job.loops[job.depth - 1].extent * job.unit_bytes;
  if (job.depth == 1 || bytes > kLongestMove) return false;
  --job.depth;
  job.unit_bytes = job.run_bytes = bytes;
  return true;
}

bool use_list(Path path, Use use, Job& job) {
  if (job.run_bytes > kLongestListedMove || !prepare_list(path, use, job)) return false;
  use_moves(path, job);
  return true;
}

bool use_masks(int64_t width_bytes, Job& job) {
  const Axis& row = job.loops[job.depth - 1];
  const int64_t stride = row.dst_stride_bytes;
  if (stride <= job.run_bytes || stride > kWidestMaskedStride || (stride & (width_bytes - 1)) != 0 ||
      row.extent < 2 * kShortLoop)
    return false;
  job.path = Path::kFillMasked;
  job.kernel = masked_kernel(job.path);
  return job.kernel != nullptr;
}

// The step in elements, if the row is packed in the output and there is a kernel for it; otherwise 0.
[[gnu::always_inline]] inline int64_t small_step(const Plan& plan) {
  const Axis& row = plan.axes[plan.rank - 1];
  const int64_t width = plan.width_bytes;
  if (row.dst_stride_bytes != width) return 0;
  if (row.src_stride_bytes == width) return 1;
  const int64_t step = row.src_stride_bytes >> std::countr_zero(static_cast<unsigned>(width));
  return step * width == row.src_stride_bytes && std::abs(step) <= (width < 16 ? 4 : 1) ? step : 0;
}

void use_step(int width_bytes, int64_t step, Job& job) {
  job.path = step == -1 ? Path::kReversed : Path::kStepped;
  job.kernel = step_kernel(width_bytes, step);
}

bool use_interleaving(const Plan& plan, Job& job) {
  const int64_t width = plan.width_bytes;
  if (plan.rank < 2 || width == 16) return false;
  const Axis &planes = plan.axes[plan.rank - 1], &row = plan.axes[plan.rank - 2];
  if (planes.extent > 4 || planes.dst_stride_bytes != width || row.src_stride_bytes != width ||
      row.dst_stride_bytes != planes.extent * width || row.extent * width < 32)
    return false;
  job.path = Path::kInterleaved;
  job.kernel = across_kernel(job.path, plan.width_bytes, planes.extent);
  job.depth = plan.rank - 1;
  job.unit_bytes = row.dst_stride_bytes;
  return true;
}

// Where each element of a row lies in a line of its own, and another axis runs along those lines, that axis becomes the
// rows, taken forwards in the input.
bool use_tiles(const Plan& plan, Job& job) {
  if (plan.rank < 2) return false;
  const int64_t width = plan.width_bytes;
  const Axis row = plan.axes[plan.rank - 1];
  const auto distance = [](const Axis& axis) {
    return axis.src_stride_bytes == 0 ? INT64_MAX : std::abs(axis.src_stride_bytes);
  };
  const Axis* nearest = std::ranges::min_element(plan.axes.begin(), plan.axes.begin() + plan.rank - 1, {}, distance);
  if (distance(*nearest) >= std::min<int64_t>(std::abs(row.src_stride_bytes), 64)) return false;
  const bool by_vectors = width < 16 && distance(*nearest) == width && row.dst_stride_bytes == width &&
                          std::min(nearest->extent, row.extent) * width >= 16;
  if (!by_vectors && (std::abs(row.src_stride_bytes) < 64 || row.extent < kShortLoop)) return false;

  Axis* moved = job.loops.data() + (nearest - plan.axes.data());
  Axis& rows = *std::rotate(moved, moved + 1, job.loops.data() + plan.rank - 1);
  if (rows.src_stride_bytes < 0) {
    job.src_offset_bytes += (rows.extent - 1) * rows.src_stride_bytes;
    job.dst_offset_bytes += (rows.extent - 1) * rows.dst_stride_bytes;
    rows = {rows.extent, -rows.src_stride_bytes, -rows.dst_stride_bytes};
  }
  job.path = by_vectors ? Path::kTransposed : Path::kTiled;
  job.kernel = across_kernel(job.path, plan.width_bytes, 0);
  return true;
}

// For short rows, and any with a long step. It is apart, so that the common calls save no registers for it.
[[gnu::noinline]] void choose_by_pattern(const Plan& plan, Use use, int64_t step, Job& job) {
  const Axis& row = plan.axes[plan.rank - 1];
  const int64_t row_bytes = row.extent * plan.width_bytes, bytes = plan.elements * plan.width_bytes;
  const bool steps = step != 0 && step != 1 && row_bytes > 16;
  if (row.src_stride_bytes == 0 && row.dst_stride_bytes == plan.width_bytes && row_bytes > 16)
    return use_contiguous(Path::kRepeated, job);
  const bool repeats = use == Use::kRepeatedly;
  if (job.run_bytes < kLineBytes && (repeats || bytes >= kFewestForPermutation * (steps ? 16 : job.run_bytes)) &&
      prepare_permutation(plan, use, job))
    return;
  if (steps) return use_step(plan.width_bytes, step, job);
  if (repeats || plan.elements >= kFewestForTable) {
    if (job.run_bytes < 16 && prepare_shuffle(plan, job.run_bytes, job)) return;
    if (step != 1 && (use_interleaving(plan, job) || use_tiles(plan, job))) return;
    if (job.run_bytes < 32 && prepare_scatter(plan, job.run_bytes, job)) return;
    if (use_list(Path::kListedMoves, use, job) || use_list(Path::kListedPlaces, use, job)) return;
  }
  const bool gathers = step != 1 && row.dst_stride_bytes == plan.width_bytes && row.extent >= 32;
  use_moves(gathers ? Path::kGathered : Path::kMoves, job);
}

}  // namespace

// For one run, the list is kept short beside the number of times that it is used.
bool prepare_list(Path path, Use use, Job& job) {
  const bool fill = path == Path::kFillListedMoves, lists_sources = !fill && path != Path::kListedPlaces;
  if (job.depth == 1 || job.loops[job.depth - 1].extent >= kShortLoop) return false;
  int64_t uses = 1;
  for (int loop = 0; loop < job.depth; ++loop) uses *= job.loops[loop].extent;
  const bool once = use == Use::kOnce;
  if (once && uses < kFewestForTable) return false;

  List& list = job.list;
  list.runs = 1;
  list.offsets_bytes[0] = 0;
  const int64_t most_runs = once ? std::min(uses / 8, List::kMostRuns) : List::kMostRuns;
  int depth = job.depth;
  const auto fold = [&](int64_t extent, int64_t stride) {
    for (int64_t i = 1; i < extent; ++i) {
      for (int64_t at = 0; at < list.runs; ++at)
        list.offsets_bytes[i * list.runs + at] = list.offsets_bytes[at] + i * stride;
    }
    list.runs *= extent;
  };
  for (; depth > 1 && (list.runs < 2 * kShortLoop || (!once && depth > 2)); --depth) {
    const auto [extent, src_stride, dst_stride] = job.loops[depth - 1];
    const bool packed = fill || (lists_sources ? dst_stride : src_stride) == list.runs * job.run_bytes;
    if (list.runs * extent > most_runs || !packed) break;
    fold(extent, lists_sources ? src_stride : dst_stride);
  }
  if (depth + 1 >= job.depth) return false;  // one loop is no faster for being a list
  job.depth = depth;
  job.unit_bytes = list.runs * job.run_bytes;
  job.path = path;
  return true;
}

void choose_copy_by_rows(const Plan& plan, Job& job) {
  begin(plan, job);
  const int64_t step = small_step(plan);
  if (step == 1) return use_contiguous(Path::kContiguous, job);
  return step == 0 ? use_moves(Path::kMoves, job) : use_step(plan.width_bytes, step, job);
}

void choose_copy(const Plan& plan, Use use, Job& job) {
  begin(plan, job);
  const int64_t step = small_step(plan), row_bytes = plan.axes[plan.rank - 1].extent * plan.width_bytes;
  const int64_t bytes = plan.elements * plan.width_bytes;
  if (step == 1 && !take_row_as_run(job)) {
    const bool by_memcpy = bytes > kFewestMemcpyBytes && row_bytes >= kMemcpyRowBytes;
    return use_contiguous(by_memcpy ? Path::kMemcpy : Path::kContiguous, job);
  }
  if (step != 0 && step != 1 && row_bytes > kLineBytes) return use_step(plan.width_bytes, step, job);
  if (job.run_bytes >= kLineBytes && job.depth == 1) return use_moves(Path::kMoves, job);
  choose_by_pattern(plan, use, step, job);
}

void choose_fill(const Plan& plan, Use use, Job& job) {
  begin(plan, job);
  if (plan.axes[plan.rank - 1].dst_stride_bytes == plan.width_bytes && !take_row_as_run(job))
    return use_contiguous(Path::kFill, job);
  if (!use_masks(plan.width_bytes, job) && !use_list(Path::kFillListedMoves, use, job))
    use_moves(Path::kFillMoves, job);
}

}  // namespace slicecheck::impl::cpu
