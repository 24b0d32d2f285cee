#include "impl/cuda/tiling.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "impl/cuda/division.h"

namespace slicecheck::impl::cuda {
namespace {

// Memory moves in sectors, so a shorter gap is fetched anyway, and a shorter segment wastes most of its own.
constexpr int64_t kSectorBytes = 32;

// Up to three axes of the layout, innermost first. On each side one of them may step from segment to segment, and the
// others lie within a segment.
class Tile {
 public:
  Tile(const Layout& layout, int64_t most_bytes)
      : layout_(layout), most_bytes_(most_bytes), src_{layout.unit_bytes}, dst_{layout.unit_bytes} {
    extents_.fill(1);
    for (int k = 0; k < layout.rank && count_ < kMaxTileAxes && can_write(k); ++k) {
      if (is_near(k)) {
        add_within_segment(k);
        if (extents_[k] == layout.axes[k].extent) continue;
      } else if (src_.bytes >= kSectorBytes) {
        add_segments(k, most_bytes / (src_.bytes + kSectorBytes));
      } else {
        transpose(k);
      }
      break;
    }
  }

  bool pays(int64_t least_bytes) const {
    return count_ > 0 && std::max(src_.all_bytes(), dst_.all_bytes()) >= least_bytes &&
           (src_.segments == 1 || src_.bytes >= std::min(kSectorBytes, least_bytes));
  }

  void set(Launch& launch) const {
    TileArguments& arguments = launch.arguments.tiles;
    const uint32_t pitch_bytes = pitch();
    arguments.source = layout_.source;
    arguments.pitch_bytes = pitch_bytes;
    arguments.origin_bytes = origin_bytes_;
    launch.shared_bytes = divide_up(15 + (src_.segments - 1) * pitch_bytes + src_.bytes, 16) * 16;

    const auto shared_stride = [&](int k) { return k == src_.axis ? pitch_bytes : layout_.axes[k].src_stride_bytes; };
    arguments.tile_axes = count_;
    arguments.step_bytes = shared_stride(axes_[0]);
    int64_t inner_units = 1;
    for (int i = 1; i < count_; ++i) {
      const int inner = axes_[i - 1];
      inner_units *= extents_[inner];
      arguments.outer[i - 1] = {
          small_divisor_of(inner_units),
          static_cast<uint32_t>(shared_stride(axes_[i]) - extents_[inner] * shared_stride(inner))};
    }

    launch.blocks = 1;
    arguments.grid_axes = 0;
    uint64_t src_bits = 0, dst_bits = 0;
    for (int k = 0; k < layout_.rank && launch.blocks <= kMaxBlocks; ++k) {
      const auto [extent, src_stride, dst_stride] = layout_.axes[k];
      const int64_t tiles = divide_up(extent, extents_[k]), last_start = extent - extents_[k];
      if (tiles == 1) continue;
      launch.blocks *= tiles;
      const int64_t overlap = tiles * extents_[k] - extent;
      arguments.grid[arguments.grid_axes++] = {divisor_of<uint32_t>(std::min(tiles, kMaxBlocks)),
                                               static_cast<uint32_t>(tiles),
                                               static_cast<uint32_t>(extents_[k]),
                                               static_cast<uint32_t>(k == dst_.axis ? overlap : 0),
                                               static_cast<uint32_t>(k == dst_.axis ? 0 : overlap * dst_stride),
                                               last_start,
                                               src_stride,
                                               dst_stride};
      src_bits |= extents_[k] * src_stride | last_start * src_stride;
      dst_bits |= extents_[k] * dst_stride | last_start * dst_stride;
    }
    arguments.from = src_.at(layout_.src - origin_bytes_, src_bits);
    arguments.to = dst_.at(layout_.dst, dst_bits);
  }

 private:
  struct Side {
    int64_t bytes, segments = 1, stride_bytes = 0;
    int axis = -1;  // the one that steps from segment to segment

    int64_t all_bytes() const { return bytes * segments; }

    Segments at(Address first, uint64_t corner_bits) const {
      const auto vectors = static_cast<uint32_t>(Layout::vectors_met(first, corner_bits | stride_bytes, bytes));
      return {first,
              stride_bytes,
              static_cast<uint32_t>(bytes),
              vectors,
              static_cast<uint32_t>(segments * vectors),
              small_divisor_of(vectors)};
    }
  };

  int64_t distance(int k) const { return std::abs(layout_.axes[k].src_stride_bytes); }
  bool is_near(int k) const { return distance(k) < src_.bytes + kSectorBytes; }
  bool continues_destination(int k) const { return layout_.axes[k].dst_stride_bytes == dst_.bytes; }
  bool can_write(int k) const { return dst_.segments == 1 && (continues_destination(k) || dst_.bytes >= kSectorBytes); }

  // Tiles of nearly equal shares, so that the last repeats little. Long ones end on sectors.
  static int64_t share_of(int64_t extent, int64_t most) {
    if (extent <= most) return extent;
    const int64_t multiple = most >= 2 * kSectorBytes ? kSectorBytes : 1;
    const int64_t tiles = divide_up(extent, most / multiple * multiple);
    return divide_up(divide_up(extent, tiles), multiple) * multiple;
  }

  // Returns how much of the axis the tile takes. With 1 it is not among the tile's axes.
  int64_t add(int k, int64_t most) {
    most = std::min(most, most_bytes_ / dst_.bytes);
    if (most < 2) return 1;
    const int64_t extent = extents_[k] = share_of(layout_.axes[k].extent, most);
    axes_[count_++] = k;
    if (continues_destination(k)) {
      dst_.bytes *= extent;
    } else {
      dst_ = {dst_.bytes, extent, layout_.axes[k].dst_stride_bytes, k};
    }
    return extent;
  }

  void add_within_segment(int k) {
    const int64_t room_bytes = most_bytes_ / src_.segments - src_.bytes;
    const int64_t reach_bytes =
        (add(k, distance(k) == 0 ? most_bytes_ : room_bytes / distance(k) + 1) - 1) * distance(k);
    src_.bytes += reach_bytes;
    if (layout_.axes[k].src_stride_bytes < 0) origin_bytes_ += reach_bytes;
  }

  void add_segments(int k, int64_t most) {
    if (const int64_t extent = add(k, most); extent > 1)
      src_ = {src_.bytes, extent, layout_.axes[k].src_stride_bytes, k};
  }

  // Axis k is far apart in the source. If an outer axis is near, the tile is a rectangle of the two.
  void transpose(int k) {
    int nearest = -1;
    for (int other = k + 1; other < layout_.rank; ++other) {
      if (distance(other) > 0 && is_near(other) && (nearest < 0 || distance(other) < distance(nearest)))
        nearest = other;
    }
    if (nearest < 0 || count_ + 2 > kMaxTileAxes) return;
    // Threads along a row of the destination share banks, which limits its length.
    const int64_t row_bytes = std::min<int64_t>({64 * layout_.unit_bytes, 256, most_bytes_ / 2});
    add_segments(k, row_bytes / dst_.bytes);
    if (can_write(nearest)) add_within_segment(nearest);
  }

  // No two segments meet one vector, and an odd number of vectors spreads them over the banks.
  uint32_t pitch() const {
    const int64_t least = src_.bytes + 15;
    return (least + ((src_.stride_bytes - least) & 15)) | 16;
  }

  const Layout& layout_;
  int64_t most_bytes_;
  Side src_, dst_;
  int64_t origin_bytes_ = 0;  // from a segment's lowest byte to its first unit
  int count_ = 0;
  std::array<int, kMaxTileAxes> axes_{};
  std::array<int64_t, kMaxAxes> extents_;  // by the layout's axes
};

}  // namespace

bool set_tiles(const Layout& layout, const Tuning& tuning, Launch& launch) {
  const Tile tile(layout, tuning.most_tile_bytes);
  if (!tile.pays(tuning.least_tile_bytes)) return false;
  tile.set(launch);
  return true;
}

}  // namespace slicecheck::impl::cuda
