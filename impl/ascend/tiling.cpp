#include "impl/ascend/tiling.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "impl/ascend/routes.h"

namespace slicecheck::impl::ascend {
namespace {

static_assert(kMaxAxes == kMaxRank + 1);

// A run this long is worth a copy of its own.
constexpr int64_t kLongRunBytes = 512;
// If the rows that run forwards come to less than this, a gather reverses the rest more cheaply than separate copies.
constexpr int64_t kLeastCopyBytes = 2048;
// NDDMA is used only where its five axes hold the whole tensor, or this much of it.
constexpr int64_t kLeastNdDmaBytes = 1024;
// Of a transposed source, a tile takes spans of this length before it grows in the destination's order.
constexpr int64_t kSeedSpanBytes = 128;
// A core is started for each kLeastTileBytes. Copies reach the full bandwidth at kFastTileBytes.
constexpr int64_t kLeastTileBytes = 2048, kFastTileBytes = 16384, kMostTileBytes = 32768;

int64_t pieces_of(int64_t extent, int64_t side) { return (extent + side - 1) / side; }

// Sets the axes. They are reordered and turned so that the destination runs forwards, innermost first.
void take_axes(const Plan& plan, bool fill, Tiling& tiling) {
  Route &load = tiling.load, &store = tiling.store;
  load.offset_bytes = plan.src_offset_bytes;
  store.offset_bytes = plan.dst_offset_bytes;
  std::array<Plan::Axis, kMaxRank> storage;
  const std::span axes(storage.begin(), std::copy_n(plan.axes.begin(), plan.rank, storage.begin()));
  for (Plan::Axis& axis : axes) {
    if (axis.dst_stride_bytes >= 0) continue;
    load.offset_bytes += (axis.extent - 1) * axis.src_stride_bytes;
    store.offset_bytes += (axis.extent - 1) * axis.dst_stride_bytes;
    axis = {axis.extent, -axis.src_stride_bytes, -axis.dst_stride_bytes};
  }
  std::ranges::sort(axes, {}, &Plan::Axis::dst_stride_bytes);

  const auto append = [&](Plan::Axis axis) {
    tiling.extent[tiling.rank] = axis.extent;
    tiling.tile[tiling.rank] = 1;
    load.global_stride_bytes[tiling.rank] = axis.src_stride_bytes;
    store.global_stride_bytes[tiling.rank++] = axis.dst_stride_bytes;
  };
  append({plan.width_bytes, 1, 1});
  for (const auto [extent, src_stride, dst_stride] : axes) {
    if (extent == 1) continue;
    int64_t& inner_extent = tiling.extent[tiling.rank - 1];
    const int64_t inner_src = load.global_stride_bytes[tiling.rank - 1];
    const int64_t inner_dst = store.global_stride_bytes[tiling.rank - 1];
    // A fill's axis also merges if it lands on elements of the one inside it.
    const bool merges = fill ? dst_stride % inner_dst == 0 && dst_stride <= inner_extent * inner_dst
                             : dst_stride == inner_extent * inner_dst && src_stride == inner_extent * inner_src;
    if (merges) {
      inner_extent += (extent - 1) * (dst_stride / inner_dst);
    } else {
      append({extent, src_stride, dst_stride});
    }
  }

  int64_t span_bytes = 1;
  for (int axis = 0; axis < tiling.rank; ++axis) {
    tiling.serial = tiling.serial || store.global_stride_bytes[axis] < span_bytes;
    span_bytes += (tiling.extent[axis] - 1) * store.global_stride_bytes[axis];
  }
}

// The widest power of two, up to `most`, that divides the run and all steps through the source.
uint32_t common_width(const Tiling& tiling, int64_t most) {
  int64_t width = std::gcd(most, tiling.extent[0]);
  for (int axis = 1; axis < tiling.rank; ++axis) width = std::gcd(width, tiling.load.global_stride_bytes[axis]);
  return static_cast<uint32_t>(width);
}

int64_t product_of(const auto* sides, int count) {
  return std::reduce(sides, sides + count, int64_t{1}, std::multiplies());
}

// Short runs that lie far apart would be mostly filler in the buffer, if they were loaded as rows.
bool suits_nddma(const Tiling& tiling) {
  const int64_t run_bytes = tiling.extent[0];
  const auto is_near = [&](int64_t stride) { return std::abs(stride) <= run_bytes + kBlockBytes; };
  const int axes = kNdDmaAxes + (run_bytes == tiling.nddma_bytes ? 1 : 0);
  return run_bytes < kBlockBytes &&
         std::none_of(tiling.load.global_stride_bytes + 1, tiling.load.global_stride_bytes + tiling.rank, is_near) &&
         (tiling.rank <= axes || product_of(tiling.extent, axes) >= kLeastNdDmaBytes);
}

Method choose_slice_method(const Tiling& tiling, const Target& target) {
  const int64_t run_bytes = tiling.extent[0], row_stride = tiling.load.global_stride_bytes[1];
  if (tiling.rank == 1 || run_bytes >= kLongRunBytes) return Method::kRows;
  const bool backward = std::ranges::min(std::span(tiling.load.global_stride_bytes, tiling.rank)) < 0;
  if (run_bytes >= kBlockBytes && row_stride >= run_bytes && row_stride <= UINT32_MAX &&
      (!backward || run_bytes * tiling.extent[1] >= kLeastCopyBytes)) {
    // A compact copy's rows are axis 1, however short that is.
    const bool compact = target.is_950 && run_bytes % kBlockBytes != 0 &&
                         tiling.store.global_stride_bytes[1] == run_bytes &&
                         (tiling.rank == 2 || run_bytes * tiling.extent[1] >= kLongRunBytes);
    return compact ? Method::kCompactRows : Method::kRows;
  }
  if (!target.is_950) {
    // A2 stores each of these runs from a block of its own, so a gather of narrow elements would be mostly filler.
    const bool scattered = tiling.store.global_stride_bytes[1] != run_bytes && tiling.gather_bytes < 4;
    if (scattered && row_stride >= run_bytes && row_stride <= UINT32_MAX) return Method::kRows;
    return tiling.gather_bytes == 1 ? Method::kWidenedGather : Method::kGather;
  }
  if (!suits_nddma(tiling)) return Method::kGather;
  return backward ? Method::kNdDmaGather : Method::kNdDma;
}

Method choose_fill_method(const Tiling& tiling, const Target& target) {
  if (tiling.rank == 1) return Method::kFillDense;
  if (tiling.serial) return Method::kFillSerial;
  const int64_t run_bytes = tiling.extent[0];
  const bool compact = target.is_950 && run_bytes < kLongRunBytes && run_bytes % kBlockBytes != 0;
  return compact ? Method::kFillCompact : Method::kFillRows;
}

// Finds a tile that fits the buffer, and is small enough for every core to have some.
class TileSearch {
 public:
  TileSearch(Tiling& tiling, const Placement& placement)
      : tiling_(tiling), placement_(placement), cores_(tiling.serial ? 1 : placement.target.cores) {
    const int64_t share_bytes = product_of(tiling.extent, tiling.rank) / cores_;
    most_bytes_ = share_bytes <= kFastTileBytes ? std::max(share_bytes, kLeastTileBytes)
                                                : std::clamp(share_bytes / 4, kFastTileBytes, kMostTileBytes);
  }

  void run() {
    int axis = 0;
    if (tiling_.extent[0] < kLongRunBytes) tiling_.tile[axis++] = static_cast<uint32_t>(tiling_.extent[0]);
    if (tiling_.method == Method::kGather || tiling_.method == Method::kWidenedGather) seed_source_spans();
    while (axis < tiling_.rank && grow(axis, tiling_.extent[axis])) ++axis;
    if (axis < tiling_.rank) even_out(axis);
    lay_out(tiling_, placement_);
    tiling_.tiles = count_tiles();
    tiling_.cores = static_cast<uint32_t>(std::min(tiling_.tiles, cores_));
  }

 private:
  int64_t count_tiles() const {
    int64_t tiles = 1;
    for (int axis = 0; axis < tiling_.rank; ++axis) tiles *= pieces_of(tiling_.extent[axis], tiling_.tile[axis]);
    return tiles;
  }

  // Keeps the side if the tile then fits.
  bool try_side(int axis, int64_t side) {
    const uint32_t before = std::exchange(tiling_.tile[axis], static_cast<uint32_t>(side));
    const bool fits = lay_out(tiling_, placement_);
    if (!fits) tiling_.tile[axis] = before;
    return fits;
  }

  // Lengthens one side towards `wanted`, and says whether it got there.
  bool grow(int axis, int64_t wanted) {
    const int64_t bytes = product_of(tiling_.tile, tiling_.rank);
    int64_t too_long = std::min(wanted, most_bytes_ / (bytes / tiling_.tile[axis])) + 1;
    for (int64_t side = too_long - 1; side > tiling_.tile[axis];
         side = std::midpoint<int64_t>(tiling_.tile[axis], too_long)) {
      if (!try_side(axis, side)) too_long = side;
    }
    return tiling_.tile[axis] >= wanted;
  }

  // Without this, a tile of a transposed view would take one element from each block that it loads.
  void seed_source_spans() {
    std::array<int, kMaxAxes> storage;
    const std::span axes(storage.data(), tiling_.rank - 1);
    std::iota(axes.begin(), axes.end(), 1);
    const auto stride_of = [&](int axis) { return std::abs(tiling_.load.global_stride_bytes[axis]); };
    std::ranges::sort(axes, {}, [&](int axis) { return std::pair(stride_of(axis), axis); });
    for (const int axis : axes) {
      if (stride_of(axis) == 0) continue;
      if (stride_of(axis) >= kSeedSpanBytes) return;
      const int64_t side = std::min(tiling_.extent[axis], pieces_of(kSeedSpanBytes, stride_of(axis)));
      if (!grow(axis, side)) return;
    }
  }

  // Shortens the side at which growth stopped, so that the cores get equal numbers of equal tiles, and these start on a
  // multiple of 512 bytes or at least on a block. A fill's run thus splits between elements.
  void even_out(int axis) {
    const int64_t extent = tiling_.extent[axis], longest = tiling_.tile[axis], tiles = count_tiles();
    int64_t pieces = pieces_of(extent, longest);
    if (tiles > cores_) pieces = pieces_of(tiles, cores_) * cores_ / (tiles / pieces);
    int64_t side = pieces_of(extent, pieces);
    for (const int64_t alignment : {512, 32}) {
      const int64_t granule = alignment / std::gcd(alignment, tiling_.store.global_stride_bytes[axis]);
      if (side < 8 * granule) continue;
      side = std::min(pieces_of(side, granule), longest / granule) * granule;
      break;
    }
    try_side(axis, side);
  }

  Tiling& tiling_;
  const Placement& placement_;
  const int64_t cores_;
  int64_t most_bytes_;
};

}  // namespace

Tiling tile_slice(const Plan& plan, const Target& target, uintptr_t src_address, uintptr_t dst_address) {
  Tiling tiling{};
  if (plan.elements == 0) return tiling;
  take_axes(plan, false, tiling);
  tiling.gather_bytes = common_width(tiling, 4);
  tiling.nddma_bytes =
      common_width(tiling, std::gcd<int64_t, int64_t>(8, src_address % 8 + tiling.load.offset_bytes % 8));
  const Method method = tiling.method = choose_slice_method(tiling, target);
  tiling.load.ascending =
      method == Method::kGather || method == Method::kWidenedGather || method == Method::kNdDmaGather;

  TileSearch(tiling, {target, src_address, dst_address}).run();
  return tiling;
}

Tiling tile_fill(const Plan& plan, const Pattern& pattern, const Target& target, uintptr_t dst_address) {
  Tiling tiling{};
  if (plan.elements == 0) return tiling;
  take_axes(plan, true, tiling);
  std::memcpy(tiling.pattern, pattern.data(), sizeof tiling.pattern);
  tiling.method = choose_fill_method(tiling, target);
  TileSearch(tiling, {target, 0, dst_address}).run();
  return tiling;
}

}  // namespace slicecheck::impl::ascend
