// Finds the short pattern that a plan repeats, and the cheapest way to make it from 16-byte loads.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "impl/cpu/job.h"
#include "impl/cpu/kernels.h"

namespace slicecheck::impl::cpu {
namespace {

constexpr int64_t kVectorBytes = 16, kPackedBytes = 12, kWindowBytes = Shuffle::kMostLoads * kVectorBytes;

// The innermost axes, from `depth` on, as long as they are packed in the output and lie close together in the input.
struct Unit {
  int depth;
  int64_t bytes, lead_bytes, span_bytes;
};

Unit unit_of(const Plan& plan) {
  Unit unit{plan.rank, plan.width_bytes, 0, plan.width_bytes};
  for (; unit.depth > 1; --unit.depth) {
    const auto [extent, src_stride, dst_stride] = plan.axes[unit.depth - 1];
    const int64_t reach = (extent - 1) * src_stride;
    if (dst_stride != unit.bytes || extent * unit.bytes > kVectorBytes ||
        unit.span_bytes + std::abs(reach) > kWindowBytes)
      break;
    unit.bytes *= extent;
    unit.lead_bytes += std::min<int64_t>(reach, 0);
    unit.span_bytes += std::abs(reach);
  }
  return unit;
}

// In memory operations, of which a store counts as two.
constexpr int64_t kCostOfRow = 30;  // of starting one, and of its exact end
int64_t cost_of_group(int loads) { return loads + 2; }
int64_t cost_of_run(int64_t bytes) { return std::has_single_bit(static_cast<uint64_t>(bytes)) ? 2 : 4; }

void list_sources(const Plan& plan, const Unit& unit, Shuffle& shuffle) {
  int64_t count = plan.width_bytes;
  for (int64_t at = 0; at < count; ++at) shuffle.sources[at] = static_cast<uint8_t>(at - shuffle.lead_bytes);
  for (int axis = plan.rank - 1; axis >= unit.depth - 1; --axis) {
    const int64_t total = count * (axis >= unit.depth ? plan.axes[axis].extent : shuffle.units);
    for (int64_t at = count; at < total; ++at)
      shuffle.sources[at] = static_cast<uint8_t>(shuffle.sources[at - count] + plan.axes[axis].src_stride_bytes);
    count = total;
  }
}

}  // namespace

bool prepare_shuffle(const Plan& plan, int64_t run_bytes, Job& job) {
  const Unit unit = unit_of(plan);
  const Axis& row = plan.axes[unit.depth - 1];
  const int64_t stride = std::abs(row.src_stride_bytes);
  if (row.dst_stride_bytes != unit.bytes || stride == 0 || stride > kWindowBytes) return false;

  Shuffle& shuffle = job.shuffle = {.units = 0};
  int64_t best_cost = cost_of_run(run_bytes), best_bytes = run_bytes;
  for (int loads = 1; loads <= Shuffle::kMostLoads; ++loads) {
    const int64_t room = loads * kVectorBytes - unit.span_bytes;
    const int64_t units = room < 0 ? 0 : std::min(kVectorBytes / unit.bytes, room / stride + 1);
    if (unit.bytes == plan.width_bytes && units <= loads) continue;  // gathering needs no more loads, and no shuffle
    if (cost_of_group(loads) * best_bytes >= best_cost * units * unit.bytes) continue;
    best_cost = cost_of_group(loads);
    best_bytes = units * unit.bytes;
    shuffle.units = units;
    shuffle.loads = loads;
  }
  if (shuffle.units == 0) return false;
  const bool packed = shuffle.loads == 1 && best_bytes >= kPackedBytes && best_bytes < kVectorBytes &&
                      kPackedBytes % unit.bytes == 0 && stride >= unit.bytes &&
                      row.extent * unit.bytes >= 12 * kPackedBytes;
  if (packed) shuffle.units = kPackedBytes / unit.bytes;

  shuffle.span_bytes = unit.span_bytes + (shuffle.units - 1) * stride;
  shuffle.lead_bytes = unit.lead_bytes + std::min<int64_t>((shuffle.units - 1) * row.src_stride_bytes, 0);
  const int64_t read_past = std::max<int64_t>(kVectorBytes - shuffle.span_bytes, 0);
  shuffle.reach_units =
      std::max(shuffle.units + (read_past + stride - 1) / stride, (kVectorBytes + unit.bytes - 1) / unit.bytes);
  const int64_t row_cost = (row.extent / shuffle.units + 1) * best_cost + kCostOfRow;
  if (row.extent < 2 * shuffle.reach_units || row_cost * run_bytes >= row.extent * unit.bytes * cost_of_run(run_bytes))
    return false;
  list_sources(plan, unit, shuffle);

  job.path = packed ? Path::kPacked : Path::kShuffled;
  job.kernel = packed ? pack_kernel(shuffle.units * row.src_stride_bytes) : shuffle_kernel(shuffle.loads);
  job.depth = unit.depth;
  job.unit_bytes = unit.bytes;
  return true;
}

}  // namespace slicecheck::impl::cpu
