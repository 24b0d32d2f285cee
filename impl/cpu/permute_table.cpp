// Finds the pattern of up to 64 bytes that a plan repeats, and the cheapest way to make it from whole vectors.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "impl/cpu/job.h"
#include "impl/cpu/kernels.h"

namespace slicecheck::impl::cpu {
namespace {

// Fewer than this do not repay a call of the kernel.
constexpr int64_t kFewestGroups = 64;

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

// In plain moves. A run takes one or two, and two long ones that overlap cost as much as three.
int64_t cost_of_group(int loads) { return loads + 2; }
int64_t cost_of_run(int64_t bytes) {
  return std::has_single_bit(static_cast<uint64_t>(bytes)) ? 1 : bytes < 32 ? 2 : 3;
}

// How many units make the cheapest group along a row, or 0 if none beats moving runs. An `exact` one divides the row.
int64_t best_count(const Unit& unit, const Axis& row, int64_t run_bytes, bool exact) {
  int64_t best = 0, least_cost = row.extent * (unit.bytes / run_bytes) * cost_of_run(run_bytes) + 1;
  for (int loads = unit.loads(); loads <= Permutation::kMostLoads; ++loads) {
    int64_t count = unit.most_along(row, loads);
    while (exact && row.extent % count != 0) --count;
    const int64_t cost = (row.extent + count - 1) / count * cost_of_group(loads);
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = count;
  }
  return best;
}

// A row of a few groups under further loops costs more to enter than to run, so such groups are listed.
bool list_groups(const Unit& unit, int64_t count, Use use, Job& job) {
  const Axis row = job.loops[unit.depth - 1];
  const int depth = std::exchange(job.depth, unit.depth);
  const int64_t run_bytes = std::exchange(job.run_bytes, count * unit.bytes);
  job.loops[unit.depth - 1] = {row.extent / count, count * row.src_stride_bytes, job.run_bytes};
  if (prepare_list(Path::kListedPermutes, use, job)) return true;
  job.loops[unit.depth - 1] = row;
  job.depth = depth;
  job.run_bytes = run_bytes;
  return false;
}

// The group has `units` along the axis `depth`, and all of the axes inside that. Sources are stepped eight at a time,
// in a word. Those that count never carry, and the others are overwritten or never used.
void describe(const Plan& plan, const Unit& group, int64_t units, Permutation& table) {
  constexpr uint64_t kOnes = 0x0101010101010101, kRamp = 0x0706050403020100;
  table = {.units = units, .lead_bytes = group.lead_bytes, .span_bytes = group.span_bytes};
  uint8_t* sources = table.sources.data();
  const uint64_t first_word = kRamp - group.lead_bytes * kOnes;
  const std::array<uint64_t, 2> element{first_word, first_word + 8 * kOnes};
  std::memcpy(sources, element.data(), sizeof element);
  int64_t count = plan.width_bytes;
  for (int axis = plan.rank - 1; axis >= group.depth; --axis) {
    const int64_t total = count * (axis > group.depth ? plan.axes[axis].extent : units);
    const uint64_t step = plan.axes[axis].src_stride_bytes * kOnes;
    for (int64_t first = (count - 1) & -8; first >= 0; first -= 8) {
      uint64_t word;
      std::memcpy(&word, sources + first, sizeof word);
      for (int64_t at = first + count; at < total; at += count) std::memcpy(sources + at, &(word += step), sizeof word);
    }
    count = total;
  }
}

}  // namespace

bool prepare_permutation(const Plan& plan, Use use, Job& job) {
  if (!has_line_vectors()) return false;
  Unit unit{plan.rank, plan.width_bytes, 0, plan.width_bytes};
  while (unit.depth > 1) {
    const Axis& axis = plan.axes[unit.depth - 1];
    if (unit.most_along(axis, Permutation::kMostLoads) < axis.extent) break;
    unit = unit.repeated(axis.extent, axis.src_stride_bytes);
  }
  const Axis& row = plan.axes[unit.depth - 1];
  if (row.dst_stride_bytes != unit.bytes) return false;

  int64_t units = best_count(unit, row, job.run_bytes, false);
  if (units == 0) return false;
  bool listed = false;
  if (unit.depth > 2 && row.extent * plan.axes[unit.depth - 2].extent < kFewestGroups * units) {
    const int64_t exact = best_count(unit, row, job.run_bytes, true);
    listed = exact > 0 && list_groups(unit, exact, use, job);
    if (!listed && row.extent * unit.bytes < 8 * job.run_bytes) return false;  // the runs can be listed
    if (listed) units = exact;
  }
  if (!listed) {
    job.path = Path::kPermuted;
    job.depth = unit.depth;
    job.unit_bytes = unit.bytes;
  }
  const Unit group = unit.repeated(units, row.src_stride_bytes);
  describe(plan, group, units, job.permutation);
  const bool in_pairs =
      plan.width_bytes > 1 && std::all_of(&plan.axes[group.depth], plan.axes.data() + plan.rank,
                                          [](const Axis& axis) { return axis.src_stride_bytes % 2 == 0; });
  job.kernel = permute_kernel(job.path, group.loads(), in_pairs, group.bytes);
  return true;
}

}  // namespace slicecheck::impl::cpu
