// Finds the short pattern that a plan repeats in a destination with gaps, for a masked store to write.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "impl/cpu/job.h"
#include "impl/cpu/kernels.h"

namespace slicecheck::impl::cpu {
namespace {

// A permute and a masked store cost about as much as this many plain moves.
constexpr int64_t kFewestMoves = 3;
// Rows this short, under further loops, cost more to enter than a list of moves takes.
constexpr int64_t kShortRow = 8;

// How many steps along an axis keep both sides inside a vector, if what lies inside it is as `unit` says.
int64_t steps_that_fit(const Scatter& unit, const Axis& axis) {
  if (axis.dst_stride_bytes < unit.dst_span_bytes) return 0;
  const int64_t steps = std::min(axis.extent, (kLineBytes - unit.dst_span_bytes) / axis.dst_stride_bytes + 1);
  if (axis.src_stride_bytes == 0) return steps;
  return std::min(steps, (kLineBytes - unit.src_span_bytes) / std::abs(axis.src_stride_bytes) + 1);
}

// Repeats the table's first `span_bytes` along an axis.
void repeat(Scatter& scatter, int64_t span_bytes, const Axis& axis) {
  const uint64_t inner_bits = scatter.dst_bits;
  for (int64_t i = 1; i < axis.extent; ++i) {
    const int64_t shift = i * axis.dst_stride_bytes;
    scatter.dst_bits |= inner_bits << shift;
    for (int64_t at = 0; at < span_bytes; ++at)
      scatter.sources[shift + at] = static_cast<uint8_t>(scatter.sources[at] + i * axis.src_stride_bytes);
  }
}

}  // namespace

bool prepare_scatter(const Plan& plan, int64_t run_bytes, Job& job) {
  const Kernel kernel = masked_kernel(Path::kScattered);
  if (kernel == nullptr) return false;
  Scatter& scatter = job.scatter;
  int64_t unit_bytes = scatter.src_span_bytes = scatter.dst_span_bytes = plan.width_bytes;
  scatter.lead_bytes = 0;
  int depth = plan.rank;
  for (; depth > 1 && steps_that_fit(scatter, plan.axes[depth - 1]) == plan.axes[depth - 1].extent; --depth) {
    const auto [extent, src_stride, dst_stride] = plan.axes[depth - 1];
    unit_bytes *= extent;
    scatter.lead_bytes += std::min<int64_t>((extent - 1) * src_stride, 0);
    scatter.src_span_bytes += (extent - 1) * std::abs(src_stride);
    scatter.dst_span_bytes += (extent - 1) * dst_stride;
  }
  const Axis& row = plan.axes[depth - 1];
  if (row.dst_stride_bytes == unit_bytes && row.src_stride_bytes != 0) return false;  // no gap, and nothing repeats
  if (depth > 2 && row.extent < kShortRow) return false;
  scatter.units = steps_that_fit(scatter, row);
  const int64_t moves_in_run = std::has_single_bit(static_cast<uint64_t>(run_bytes)) ? 1 : 2;
  if (scatter.units * unit_bytes * moves_in_run < kFewestMoves * run_bytes) return false;

  scatter.lead_bytes += std::min<int64_t>((scatter.units - 1) * row.src_stride_bytes, 0);
  scatter.sources = {};
  int64_t span_bytes = plan.width_bytes;
  scatter.dst_bits = (uint64_t{1} << span_bytes) - 1;
  for (int64_t at = 0; at < span_bytes; ++at) scatter.sources[at] = static_cast<uint8_t>(at - scatter.lead_bytes);
  for (int axis = plan.rank - 1; axis >= depth; --axis) {
    repeat(scatter, span_bytes, plan.axes[axis]);
    span_bytes += (plan.axes[axis].extent - 1) * plan.axes[axis].dst_stride_bytes;
  }
  repeat(scatter, span_bytes, {scatter.units, row.src_stride_bytes, row.dst_stride_bytes});

  job.path = Path::kScattered;
  job.kernel = kernel;
  job.depth = depth;
  job.unit_bytes = unit_bytes;
  return true;
}

}  // namespace slicecheck::impl::cpu
