#include "harness/model/sparse.h"

#include <algorithm>
#include <cmath>

namespace slicecheck {
namespace {

// Each piece costs two of the 65,530 mappings that Linux allows a process.
constexpr int64_t kMostPieces = 8192, kPageBytes = 4096;

std::optional<SparsePart> if_sparse(const Call& call, reference::Layout used, bool is_slice_of_target = false) {
  const int64_t width = width_bytes(call.dtype), elements = element_count(shape_of(used));
  const auto [starts, span] = pieces_of(used, width);
  const int64_t pieces = element_count(shape_of(starts));
  if (pieces > kMostPieces || (has_value(call.op) && elements > reference::kMaxListedElements)) return std::nullopt;
  const int64_t bytes = std::max(pieces * (span * width + 2 * kPageBytes), elements * width);
  if (bytes > std::min(input_bytes(call) / 8, kMaxTensorBytes)) return std::nullopt;
  return SparsePart{std::move(used), is_slice_of_target, bytes};
}

}  // namespace

std::pair<reference::Layout, int64_t> pieces_of(const reference::Layout& layout, int64_t width) {
  using Axis = reference::Layout::Axis;
  if (std::ranges::count(layout.axes, 0, &Axis::size) > 0) return {{0, {{0, 0}}}, 0};
  auto axes = layout.axes;
  std::ranges::sort(axes, {}, [](Axis axis) { return std::abs(axis.stride); });
  reference::Layout starts{layout.offset};
  int64_t span = 1;
  for (const auto [size, stride] : axes) {
    if (size == 1) continue;
    starts.offset += (size - 1) * std::min<int64_t>(stride, 0);
    if (starts.axes.empty() && std::abs(stride) <= span + kPageBytes / width) {
      span += (size - 1) * std::abs(stride);
    } else {
      starts.axes.push_back({size, std::abs(stride)});
    }
  }
  return {starts, span};
}

std::optional<SparsePart> sparse_part(const Call& call, const Ruling& ruling) {
  if (input_bytes(call) <= kMaxSmallBytes) return std::nullopt;
  const reference::Layout all = input_layout(call);
  if (is_in_place(call.op) || !has_slice(call.op)) {
    std::optional<SparsePart> part = if_sparse(call, all);
    if (part || !has_slice(call.op) || call.value.index) return part;
  }
  return if_sparse(call, ruling.valid() ? sliced_layout(all, ruling.selection) : reference::Layout{0, {{0, 0}}},
                   is_in_place(call.op));
}

std::optional<SparsePart> sparse_part(const Case& c, const Ruling& ruling) {
  std::optional<SparsePart> part = c.data.is_given() ? std::nullopt : sparse_part(c.call, ruling);
  const bool expects_more = c.expect && !c.expect->error && (c.expect->take || !ruling.valid());
  return part && part->is_slice_of_target && expects_more ? std::nullopt : part;
}

int64_t work_bytes(const Call& call) {
  const int64_t width = width_bytes(call.dtype);
  const std::optional<SparsePart> part =
      input_bytes(call) > kMaxSmallBytes ? sparse_part(call, reference::resolve(call)) : std::nullopt;
  if (!part) return largest_elements(call) * width;
  return std::max(part->bytes, buffer_elements(call.value.shape, call.value.view) * width);
}

bool has_input_in_limits(const Call& call) {
  const auto width = static_cast<long double>(width_bytes(call.dtype));
  long double elements = 1, extent = 1, last = call.view ? call.view->offset : 0;
  int64_t longest = 0, longest_stride = 0;
  for (size_t axis = 0; axis < call.shape.size(); ++axis) {
    const auto size = static_cast<long double>(call.shape[axis]);
    const int64_t stride = call.view ? call.view->strides[axis] : 0;
    if (stride < -kMaxViewStride || stride > kMaxViewStride) return false;
    elements *= size;
    extent *= std::max(size, 1.0L);
    last += (size - 1) * std::max<int64_t>(stride, 0);
    longest = std::max(longest, call.shape[axis]);
    longest_stride = std::max(longest_stride, std::abs(stride));
  }
  if (elements == 0) return extent <= 0x1p56L && longest <= kMaxTensorBytes && longest_stride <= kMaxCount;
  const long double buffer = (call.view ? last + 1 : elements) * width;
  if (std::max(buffer, elements * width) > kMaxSparseBytes) return false;
  const bool may_be_huge = call.op == Op::kSlice || (call.op == Op::kAssign && !call.view && !call.value.index);
  if (may_be_huge && buffer > kMaxTensorBytes) return true;
  return elements * width <= kMaxTensorBytes &&
         (call.op == Op::kSlice || call.op == Op::kFill || elements <= reference::kMaxListedElements);
}

bool has_sizes_in_limits(const Case& c) {
  if (!has_input_in_limits(c.call)) return false;
  return !is_huge(c.call) || sparse_part(c, reference::resolve(c.call));
}

}  // namespace slicecheck
