// Finds the pattern of up to 64 bytes that a plan repeats, and the cheapest way to make it from whole vectors.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "impl/cpu/job.h"
#include "impl/cpu/kernels.h"

namespace slicecheck::impl::cpu {
namespace {

// The innermost axes, from `depth` on, as long as they are packed in the output and lie close together in the input.
struct Unit {
  int depth;
  int64_t bytes, lead_bytes, span_bytes;

  // How many of it along an axis fill at most one vector, from at most `loads`.
  int64_t most_along(const Axis& axis, int loads) const {
    const int64_t stride = std::abs(axis.src_stride_bytes), room = loads * kLineBytes - span_bytes;
    if (room < 0) return 0;
    if (axis.dst_stride_bytes != bytes || stride - span_bytes >= kLineBytes) return 1;
    const int64_t most = std::min(axis.extent, kLineBytes / bytes);
    return (most - 1) * stride <= room ? most : room / stride + 1;
  }

  Unit repeated(int64_t count, int64_t stride_bytes) const {
    const int64_t reach = (count - 1) * stride_bytes;
    return {depth - 1, count * bytes, lead_bytes + std::min<int64_t>(reach, 0), span_bytes + std::abs(reach)};
  }

  int loads() const { return static_cast<int>((span_bytes - 1) / kLineBytes + 1); }
};

// In plain moves, of which a run takes one or two.
int64_t cost_of_group(int loads) { return loads + 2; }

bool beats_moves(const Unit& group, int64_t run_bytes) {
  const int64_t moves_in_run = std::has_single_bit(static_cast<uint64_t>(run_bytes)) ? 1 : 2;
  return cost_of_group(group.loads()) * run_bytes <= group.bytes * moves_in_run;
}

// The group has `units` along the axis `depth`, and all of the axes inside that.
void describe(const Plan& plan, const Unit& group, int64_t units, Permutation& table) {
  table = {.units = units, .lead_bytes = group.lead_bytes, .span_bytes = group.span_bytes};
  int64_t count = plan.width_bytes;
  for (int64_t at = 0; at < count; ++at) table.sources[at] = static_cast<uint8_t>(at - group.lead_bytes);
  for (int axis = plan.rank - 1; axis >= group.depth; --axis) {
    const int64_t total = count * (axis > group.depth ? plan.axes[axis].extent : units);
    const int64_t stride = plan.axes[axis].src_stride_bytes;
    for (int64_t start = count, shift = stride; start < total; start += count, shift += stride) {
      for (int64_t at = 0; at < count; ++at)
        table.sources[start + at] = static_cast<uint8_t>(table.sources[at] + shift);
    }
    count = total;
  }
}

}  // namespace

bool prepare_permutation(const Plan& plan, Use use, Job& job) {
  const int lane_bytes = narrowest_permuted_bytes();
  if (lane_bytes == 0 || plan.width_bytes < lane_bytes) return false;
  Unit unit{plan.rank, plan.width_bytes, 0, plan.width_bytes};
  while (unit.depth > 1) {
    const Axis& axis = plan.axes[unit.depth - 1];
    if (unit.most_along(axis, Permutation::kMostLoads) < axis.extent) break;
    unit = unit.repeated(axis.extent, axis.src_stride_bytes);
  }
  const Axis& row = plan.axes[unit.depth - 1];
  if (row.dst_stride_bytes != unit.bytes) return false;

  int64_t units = 1;
  const Unit single = unit.repeated(1, 0);
  Unit group = single;
  for (int loads = unit.loads(); loads <= Permutation::kMostLoads; ++loads) {
    const int64_t count = unit.most_along(row, loads);
    if (count * cost_of_group(group.loads()) <= units * cost_of_group(loads)) continue;
    units = count;
    group = unit.repeated(count, row.src_stride_bytes);
  }
  const int64_t run_bytes = job.run_bytes;
  if (!beats_moves(group, run_bytes)) return false;

  job.depth = unit.depth;
  job.unit_bytes = job.run_bytes = unit.bytes;
  job.path = Path::kPermuted;
  if (job.depth > 2 && row.extent <= 4 * units && beats_moves(single, run_bytes) &&
      prepare_list(Path::kListedPermutes, use, job)) {
    group = single;
    units = 1;
  }
  describe(plan, group, units, job.permutation);
  job.kernel = permute_kernel(job.path, group.loads(), group.bytes);
  return true;
}

}  // namespace slicecheck::impl::cpu
