#include "impl/cuda/layout.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <span>

#include "impl/cuda/division.h"

namespace slicecheck::impl::cuda {
namespace {

static_assert(kMaxAxes == kMaxRank + 1);

// The largest power of two, up to a vector, that divides all the numbers joined in `bits`.
int alignment_of(uint64_t bits) { return 1 << std::countr_zero(bits | sizeof(Vector)); }

// The same copy, running forwards through the destination.
Plan in_destination_order(const Plan& plan) {
  Plan turned = plan, ordered;
  ordered.src_offset_bytes = plan.src_offset_bytes;
  ordered.dst_offset_bytes = plan.dst_offset_bytes;
  const std::span axes(turned.axes.data(), plan.rank);
  for (Plan::Axis& axis : axes) {
    if (axis.dst_stride_bytes >= 0) continue;
    ordered.src_offset_bytes += (axis.extent - 1) * axis.src_stride_bytes;
    ordered.dst_offset_bytes += (axis.extent - 1) * axis.dst_stride_bytes;
    axis = {axis.extent, -axis.src_stride_bytes, -axis.dst_stride_bytes};
  }
  std::ranges::sort(axes, std::greater{}, &Plan::Axis::dst_stride_bytes);
  for (const Plan::Axis& axis : axes) {
    if (axis.extent > 1) planning::append(ordered, axis);
  }
  return ordered;
}

}  // namespace

Layout::Layout(const Plan& plan, planning::Source kind, Address src_first, Address dst_first)
    : row_bytes(plan.width_bytes) {
  const Plan ordered = in_destination_order(plan);
  src = src_first + ordered.src_offset_bytes;
  dst = dst_first + ordered.dst_offset_bytes;
  const bool fill = kind == planning::Source::kPattern;
  std::span outer(ordered.axes.data(), ordered.rank);
  if (!outer.empty() && outer.back().dst_stride_bytes == row_bytes &&
      (fill || outer.back().src_stride_bytes == row_bytes)) {
    row_bytes *= outer.back().extent;
    outer = outer.first(outer.size() - 1);
  }

  uint64_t bits = src | dst | row_bytes;
  source = {src, src + row_bytes};
  dst_bytes = row_bytes;
  for (const Plan::Axis& axis : outer) {
    bits |= axis.src_stride_bytes | axis.dst_stride_bytes;
    (axis.src_stride_bytes < 0 ? source.begin : source.end) += (axis.extent - 1) * axis.src_stride_bytes;
    dst_bytes += (axis.extent - 1) * axis.dst_stride_bytes;
  }
  unit_bytes = alignment_of(bits);
  if (row_bytes > unit_bytes || outer.empty())
    axes[rank++] = {row_bytes / unit_bytes, fill ? 0 : unit_bytes, unit_bytes};
  for (size_t k = outer.size(); k-- > 0;) axes[rank++] = outer[k];
  for (int k = 0; k < rank; ++k) units *= axes[k].extent;
}

int64_t Layout::vectors_met(Address first, uint64_t stride_bits, int64_t bytes) {
  const int alignment = alignment_of(stride_bits);
  const int64_t most_lead = 16 - alignment + static_cast<int64_t>(first % alignment);
  return divide_up(most_lead + bytes, sizeof(Vector));
}

}  // namespace slicecheck::impl::cuda
