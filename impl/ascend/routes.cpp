#include "impl/ascend/routes.h"

#include <algorithm>
#include <cstdlib>
#include <span>

namespace slicecheck::impl::ascend {
namespace {

constexpr int64_t kMostRows = 4095, kMostGathered = 16383, kMostGapBytes = UINT32_MAX;
constexpr uint32_t kFewRows = 8;
// The 950 gathers bytes through 16-bit offsets.
constexpr int64_t kMostSourceBytes = 65536;
// Beyond this, making a fill's pattern takes longer than the larger copies save.
constexpr int64_t kMostPatternBytes = 32768;
// A gathered row this long is stored as a row of its own. Shorter ones are packed, which costs a longer scalar seed.
constexpr int64_t kLongRowBytes = 128;

int64_t round_to_blocks(int64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

int64_t stride_taken(const Route& route, int axis) {
  const int64_t stride = route.global_stride_bytes[axis];
  return route.ascending ? std::abs(stride) : stride;
}

std::span<uint8_t> listed(Route& route) { return {route.order, route.axes}; }

// Starts a route whose rows are the runs.
void list_axes(const Tiling& tiling, Route& route) {
  route.axes = 0;
  for (int axis = 0; axis < tiling.rank; ++axis) {
    route.local_stride_bytes[axis] = axis == 0 ? 1 : 0;
    if (axis == 0 || tiling.tile[axis] > 1) route.order[route.axes++] = static_cast<uint8_t>(axis);
  }
  route.row_axes = 1;
  route.call_axes = 0;
}

// Insertion keeps equal strides in order, and unlike std::stable_sort needs no memory.
void sort_by_stride(Route& route) {
  const std::span axes = listed(route).subspan(1);
  const auto stride = [&](uint8_t axis) { return std::abs(route.global_stride_bytes[axis]); };
  for (auto next = axes.begin(); next != axes.end(); ++next)
    std::rotate(std::ranges::upper_bound(axes.begin(), next, stride(*next), {}, stride), next, next + 1);
}

// Takes the next axes into the row while the gaps are at most a block: fetching those costs less than skipping them.
// Returns the row's length.
int64_t absorb_spans(const Tiling& tiling, Route& route) {
  int64_t row_bytes = tiling.tile[0];
  for (; route.row_axes < route.axes; ++route.row_axes) {
    const int axis = route.order[route.row_axes];
    const int64_t stride = std::abs(route.global_stride_bytes[axis]);
    if (stride > row_bytes + kBlockBytes) break;
    route.local_stride_bytes[axis] = static_cast<uint32_t>(stride);
    row_bytes += (tiling.tile[axis] - 1) * stride;
  }
  return row_bytes;
}

// Lays the axes from `position` on one after another, outside `inner_bytes`. Returns the bytes of the whole.
int64_t stack(const Tiling& tiling, Route& route, int position, int64_t inner_bytes) {
  for (const int axis : listed(route).subspan(position)) {
    route.local_stride_bytes[axis] = static_cast<uint32_t>(inner_bytes);
    inner_bytes *= tiling.tile[axis];
  }
  return round_to_blocks(inner_bytes);
}

// Loop mode wants every copy to start on a block of global memory.
bool starts_on_blocks(const Tiling& tiling, Route& route, uintptr_t address) {
  int64_t joined = static_cast<int64_t>(address) + route.offset_bytes;
  for (int axis = 0; axis < tiling.rank; ++axis) {
    const int64_t stride = route.global_stride_bytes[axis];
    if (tiling.tile[axis] < tiling.extent[axis]) joined |= tiling.tile[axis] * stride;
    if (route.ascending && stride < 0) joined |= stride;
  }
  for (const int axis : listed(route).subspan(route.row_axes + route.call_axes))
    joined |= route.global_stride_bytes[axis];
  return joined % kBlockBytes == 0;
}

// Gives the copy the longest axes that run forwards: one as its rows, and in loop mode two more. An axis whose rows
// share blocks goes first unless it is very short, since across it each of those blocks would be touched again and
// again.
void pick_call_axes(const Tiling& tiling, const Target& target, Route& route, int64_t row_bytes, uintptr_t address) {
  const auto worth = [&](uint8_t axis) {
    const int64_t gap = stride_taken(route, axis) - row_bytes;
    if (gap < 0 || gap + row_bytes > kMostGapBytes) return uint32_t{0};
    return gap + row_bytes < kBlockBytes && tiling.tile[axis] >= kFewRows ? UINT32_MAX : tiling.tile[axis];
  };
  const uint8_t most = target.is_950 && !tiling.serial ? 3 : 1;
  for (; route.call_axes < most; ++route.call_axes) {
    const std::span rest = listed(route).subspan(route.row_axes + route.call_axes);
    const auto best = std::ranges::max_element(rest, {}, worth);
    if (best == rest.end() || worth(*best) == 0) break;
    std::rotate(rest.begin(), best, best + 1);
  }
  if (route.call_axes > 1 && !starts_on_blocks(tiling, route, address)) route.call_axes = 1;
}

int64_t rows_of(const Tiling& tiling, const Route& route) {
  return route.call_axes == 0 ? 1 : tiling.tile[route.order[route.row_axes]];
}

// Whether the result can lie in the buffer with this axis directly after `row_bytes`, as it does in the destination.
bool packs(const Tiling& tiling, int axis, int64_t row_bytes) {
  if (row_bytes % kBlockBytes == 0) return true;
  switch (tiling.method) {
    case Method::kRows:
      return false;
    case Method::kCompactRows:
      return axis == 1;
    case Method::kNdDma:
      return true;
    default:
      return row_bytes < kLongRowBytes;
  }
}

// Short rows with gaps between them would be mostly filler in the buffer. The 950 can store them from a packed one.
bool stores_compactly(const Tiling& tiling, const Target& target, int64_t row_bytes) {
  const Route& store = tiling.store;
  if (!target.is_950 || tiling.method <= Method::kCompactRows || row_bytes >= kBlockBytes ||
      store.row_axes == store.axes)
    return false;
  // A packed row's pitch is its length, so no tile may have shorter ones.
  const auto is_cut = [&](uint8_t inner) { return tiling.tile[inner] < tiling.extent[inner]; };
  if (std::any_of(store.order, store.order + store.row_axes, is_cut)) return false;
  const int axis = store.order[store.row_axes];
  const int64_t stride = store.global_stride_bytes[axis];
  return tiling.tile[axis] >= kFewRows && stride >= row_bytes && stride <= kMostGapBytes;
}

// Each of these returns the bytes of one buffer.
int64_t lay_out_store(Tiling& tiling, const Placement& placement) {
  Route& store = tiling.store;
  list_axes(tiling, store);
  int64_t row_bytes = tiling.tile[0];
  for (; store.row_axes < store.axes; ++store.row_axes) {
    const int axis = store.order[store.row_axes];
    if (store.global_stride_bytes[axis] != row_bytes || !packs(tiling, axis, row_bytes)) break;
    store.local_stride_bytes[axis] = static_cast<uint32_t>(row_bytes);
    row_bytes *= tiling.tile[axis];
  }
  const bool compact = stores_compactly(tiling, placement.target, row_bytes);
  store.transfer = compact ? Transfer::kCompact : Transfer::kPadded;
  int64_t inner_bytes = row_bytes;
  if (compact) {
    const int axis = store.order[store.row_axes + store.call_axes++];
    store.local_stride_bytes[axis] = static_cast<uint32_t>(row_bytes);
    inner_bytes *= tiling.tile[axis];
  }
  const int64_t bytes = stack(tiling, store, store.row_axes + store.call_axes, round_to_blocks(inner_bytes));
  pick_call_axes(tiling, placement.target, store, row_bytes, placement.dst_address);
  return bytes;
}

int64_t lay_out_row_load(Tiling& tiling, const Placement& placement) {
  Route& load = tiling.load;
  list_axes(tiling, load);
  std::ranges::copy(tiling.store.local_stride_bytes, load.local_stride_bytes);
  const bool compact = tiling.method == Method::kCompactRows && tiling.tile[1] > 1;
  load.transfer = compact ? Transfer::kCompact : Transfer::kPadded;
  load.call_axes = compact ? 1 : 0;
  pick_call_axes(tiling, placement.target, load, tiling.tile[0], placement.src_address);
  return 0;  // it shares the store's
}

// The spare block is for a short tile, which is loaded up to a block further on.
int64_t lay_out_span_load(Tiling& tiling, const Placement& placement) {
  Route& load = tiling.load;
  list_axes(tiling, load);
  sort_by_stride(load);
  const int64_t row_bytes = absorb_spans(tiling, load);
  const int64_t bytes = stack(tiling, load, load.row_axes, round_to_blocks(row_bytes));
  pick_call_axes(tiling, placement.target, load, row_bytes, placement.src_address);
  return bytes + kBlockBytes;
}

int64_t lay_out_nddma_load(Tiling& tiling) {
  Route& load = tiling.load;
  list_axes(tiling, load);
  const int64_t bytes = stack(tiling, load, 1, tiling.tile[0]) + kBlockBytes;
  if (!load.ascending) std::ranges::copy(tiling.store.local_stride_bytes, load.local_stride_bytes);
  if (tiling.tile[0] == tiling.nddma_bytes) {  // a run of one element needs no axis
    std::shift_left(load.order, load.order + load.axes, 1);
    --load.axes;
  }
  load.transfer = Transfer::kNdDma;
  load.row_axes = 0;
  load.call_axes = load.axes;
  return load.ascending ? bytes : 0;
}

bool lay_out_slice(Tiling& tiling, const Placement& placement) {
  const bool nddma = tiling.method == Method::kNdDma || tiling.method == Method::kNdDmaGather;
  const bool gathers = tiling.load.ascending;
  const int64_t result_bytes = lay_out_store(tiling, placement);
  const int64_t source_bytes = nddma     ? lay_out_nddma_load(tiling)
                               : gathers ? lay_out_span_load(tiling, placement)
                                         : lay_out_row_load(tiling, placement);
  tiling.store.buffer_bytes = static_cast<uint32_t>(result_bytes);
  tiling.load.buffer_bytes = static_cast<uint32_t>(gathers ? source_bytes : result_bytes);

  // There are two of each buffer, and as much again when bytes are widened.
  const int64_t gathered = gathers ? result_bytes / tiling.gather_bytes : 0;
  const int64_t copies = tiling.method == Method::kWidenedGather ? 4 : 2;
  return copies * (source_bytes + result_bytes) + 4 * gathered <= placement.target.buffer_bytes &&
         source_bytes <= kMostSourceBytes && gathered <= kMostGathered && rows_of(tiling, tiling.store) <= kMostRows &&
         (nddma ? tiling.load.axes <= kNdDmaAxes : rows_of(tiling, tiling.load) <= kMostRows);
}

// The buffer holds the rows of one copy, and every loop around that starts over in it.
bool lay_out_fill(Tiling& tiling, const Placement& placement) {
  Route& store = tiling.store;
  list_axes(tiling, store);
  pick_call_axes(tiling, placement.target, store, tiling.tile[0], placement.dst_address);
  const bool compact = tiling.method == Method::kFillCompact;
  const int64_t pitch_bytes = compact ? tiling.tile[0] : round_to_blocks(tiling.tile[0]), rows = rows_of(tiling, store);
  if (store.call_axes > 0) store.local_stride_bytes[store.order[1]] = static_cast<uint32_t>(pitch_bytes);
  store.transfer = compact ? Transfer::kCompact : Transfer::kPadded;
  store.buffer_bytes = static_cast<uint32_t>(round_to_blocks(rows * pitch_bytes));
  return rows <= kMostRows && store.buffer_bytes <= std::min<int64_t>(kMostPatternBytes, placement.target.buffer_bytes);
}

}  // namespace

bool lay_out(Tiling& tiling, const Placement& placement) {
  return tiling.method >= Method::kFillDense ? lay_out_fill(tiling, placement) : lay_out_slice(tiling, placement);
}

}  // namespace slicecheck::impl::ascend
