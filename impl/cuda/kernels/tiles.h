// Reversal, small steps, short rows and transposes. A block stages a tile's source in shared memory, gaps and all, and
// after a barrier each thread gathers vectors of the destination from there.
#pragma once

#include "impl/cuda/kernels/access.h"

namespace slicecheck::impl::cuda {

template <class Unit>
struct Tiles {
  using Arguments = TileArguments;
  static constexpr bool kStaged = true;

  // Where a block's first segments begin, and what it leaves to other blocks.
  struct Corner {
    Address src, dst;
    uint32_t skipped_segments, skipped_bytes;
  };

  static SLICECHECK_DEVICE Corner corner_of(uint32_t block, const Arguments& arguments) {
    Corner corner{arguments.from.first, arguments.to.first, 0, 0};
    SLICECHECK_NO_UNROLL
    for (int k = 0; k < arguments.grid_axes; ++k) {
      const Arguments::GridAxis& axis = arguments.grid[k];
      const uint32_t outer = axis.per_axis.divide(block), tile = block - outer * axis.tiles;
      const bool last = tile + 1 == axis.tiles;
      const int64_t start = last ? axis.last_start : int64_t{tile} * axis.tile_extent;
      corner.skipped_segments += last ? axis.skipped_segments : 0;
      corner.skipped_bytes += last ? axis.skipped_bytes : 0;
      corner.src += start * axis.src_stride_bytes;
      corner.dst += start * axis.dst_stride_bytes;
      block = outer;
    }
    return corner;
  }

  template <class Thread>
  static SLICECHECK_DEVICE void before_barrier(Thread& thread, const Arguments& arguments, Corner corner) {
    // Most tiles are one segment, far from the source's ends. Gathering bytes leaves few instructions to spare for
    // them.
    const Address base = corner.src - lead_of(corner.src);
    const uint32_t end = lead_of(corner.src) + arguments.from.bytes;
    if (arguments.from.all_vectors == arguments.from.vectors && base >= arguments.source.begin &&
        base + end + sizeof(Vector) <= arguments.source.end) {
      SLICECHECK_NO_UNROLL
      for (uint32_t offset = thread.index * 16; offset < end; offset += kBlockThreads * 16)
        thread.stage(offset, base + offset);
      return;
    }
    SLICECHECK_NO_UNROLL
    for (uint32_t number = thread.index; number < arguments.from.all_vectors; number += kBlockThreads) {
      const Place place = place_of(arguments.from, corner.src, number);
      if (place.along >= static_cast<int32_t>(arguments.from.bytes)) continue;
      const uint32_t offset = lead_of(corner.src) + place.segment * arguments.pitch_bytes + place.along;
      if (holds_vector(arguments.source, place.address)) {
        thread.stage(offset, place.address);
      } else {
        thread.put(offset, load_edge<Unit>(thread, arguments.source, place.address));
      }
    }
  }

  template <class Thread>
  static SLICECHECK_DEVICE void after_barrier(Thread& thread, const Arguments& arguments, Corner corner) {
    if (arguments.tile_axes == 1) return write<1>(thread, arguments, corner);
    if (arguments.tile_axes == 2) return write<2>(thread, arguments, corner);
    write<3>(thread, arguments, corner);
  }

 private:
  static constexpr int32_t kUnitBytes = sizeof(Unit);

  // An aligned vector, and how far along its segment it begins: before it, for the first of a misaligned one.
  struct Place {
    Address address;
    uint32_t segment;
    int32_t along;
  };

  static SLICECHECK_DEVICE uint32_t lead_of(Address address) { return address % sizeof(Vector); }

  static SLICECHECK_DEVICE Place place_of(const Segments& segments, Address first, uint32_t number) {
    const uint32_t segment = segments.per_segment.divide(number);
    const Address begin = first + segment * segments.stride_bytes;
    const auto along = static_cast<int32_t>((number - segment * segments.vectors) * 16 - lead_of(begin));
    return {begin + along, segment, along};
  }

  // Unit `number + next` of the tile. Keeping the two apart lets the units of a word share their products.
  template <int kAxes, class Thread>
  static SLICECHECK_DEVICE Unit pick(Thread& thread, const Arguments& arguments, uint32_t origin, uint32_t number,
                                     uint32_t next) {
    uint32_t offset = origin + number * arguments.step_bytes + next * arguments.step_bytes;
    SLICECHECK_UNROLL
    for (int k = 0; k < kAxes - 1; ++k) {
      const auto [multiplier, shift] = arguments.outer[k].inner_units;
      offset += ((number * multiplier + next * multiplier) >> shift) * arguments.outer[k].carry_bytes;
    }
    return thread.template get<Unit>(offset);
  }

  template <int kAxes, class Thread>
  static SLICECHECK_DEVICE Vector gather(Thread& thread, const Arguments& arguments, uint32_t origin, uint32_t first) {
    if constexpr (kUnitBytes == 8) {
      return {pick<kAxes>(thread, arguments, origin, first, 0), pick<kAxes>(thread, arguments, origin, first, 1)};
    } else {
      // Threads are 16 bytes apart, so a warp that read its words in one order would use a quarter of the banks. Each
      // eight threads take another order.
      constexpr uint32_t kWordUnits = 4 / kUnitBytes;
      const uint32_t order = thread.index / 8 % 4;
      uint32_t words[4] = {};
      SLICECHECK_UNROLL
      for (uint32_t word = 0; word < 4; ++word) {
        SLICECHECK_UNROLL
        for (uint32_t unit = 0; unit < kWordUnits; ++unit) {
          const uint32_t bits = pick<kAxes>(thread, arguments, origin, first + (word ^ order) * kWordUnits, unit);
          words[word] += bits << unit * kUnitBytes * 8;
        }
      }
      const auto pair = [swapped = order % 2 == 1](uint32_t a, uint32_t b) {
        return uint64_t{swapped ? a : b} << 32 | (swapped ? b : a);
      };
      const uint64_t front = pair(words[0], words[1]), back = pair(words[2], words[3]);
      return {order < 2 ? front : back, order < 2 ? back : front};
    }
  }

  template <int kAxes, class Thread>
  static SLICECHECK_DEVICE void write(Thread& thread, const Arguments& arguments, Corner corner) {
    const uint32_t origin = lead_of(corner.src) + arguments.origin_bytes;
    const auto from = static_cast<int32_t>(corner.skipped_bytes), bytes = static_cast<int32_t>(arguments.to.bytes);
    const uint32_t first = corner.skipped_segments * arguments.to.vectors;
    SLICECHECK_NO_UNROLL
    for (uint32_t number = first + thread.index; number < arguments.to.all_vectors; number += kBlockThreads) {
      const Place place = place_of(arguments.to, corner.dst, number);
      const uint32_t earlier_bytes = place.segment * bytes;
      if (place.along >= from && place.along + 16 <= bytes) {
        thread.store(place.address,
                     gather<kAxes>(thread, arguments, origin, (earlier_bytes + place.along) / kUnitBytes));
        continue;
      }
      SLICECHECK_NO_UNROLL
      for (int32_t at = place.along < from ? from : place.along; at < place.along + 16 && at < bytes;
           at += kUnitBytes) {
        thread.store(place.address + (at - place.along),
                     pick<kAxes>(thread, arguments, origin, (earlier_bytes + at) / kUnitBytes, 0));
      }
    }
  }
};

}  // namespace slicecheck::impl::cuda
