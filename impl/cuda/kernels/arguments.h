// What the host hands to a kernel. nvcc and the host's compiler both read this folder, so it uses no library.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define SLICECHECK_DEVICE __device__ __forceinline__
#define SLICECHECK_UNROLL _Pragma("unroll")
#define SLICECHECK_NO_UNROLL _Pragma("unroll 1")
#else
#define SLICECHECK_DEVICE inline
#define SLICECHECK_UNROLL
#define SLICECHECK_NO_UNROLL
#endif

namespace slicecheck::impl::cuda {

inline constexpr uint32_t kBlockThreads = 256;
inline constexpr int kMaxAxes = 17;  // a plan's, and one for the parts of an element
inline constexpr int kMaxTileAxes = 3;

// A number and not a pointer, because kernels round it to vectors that begin outside the tensor.
using Address = uint64_t;

struct alignas(16) Vector {
  uint64_t low, high;
};

// The addresses [begin, end).
struct Range {
  Address begin, end;
};

// Division by a multiplication (Granlund and Montgomery). Exact while the top bit of the dividend is clear.
template <class Index>
struct Divisor {
  Index multiplier;
  uint32_t shift;

  SLICECHECK_DEVICE Index divide(Index number) const {
    if constexpr (sizeof(Index) == 4) {
      return (static_cast<Index>(uint64_t{number} * multiplier >> 32) + number) >> shift;
    } else {
      return (static_cast<Index>(__uint128_t{number} * multiplier >> 64) + number) >> shift;
    }
  }
};

// The same within a tile, where the whole product fits in 32 bits.
struct SmallDivisor {
  static constexpr uint32_t kBits = 15;  // of a dividend
  uint32_t multiplier, shift;

  SLICECHECK_DEVICE uint32_t divide(uint32_t number) const { return number * multiplier >> shift; }
};

// From an item's row-major number n to its offsets. An offset is the sum of n * step and, for each outer axis, the
// number of its steps so far times its carry: its stride, less the reach of the axis inside it. That needs no
// remainders. The sums wrap, and end in range.
template <class Index>
struct Walk {
  struct Axis {
    Divisor<Index> inner_extent;
    Index src_carry, dst_carry;
  };

  Index src_origin, src_step, dst_step;
  int outer_axes;
  Axis axes[kMaxAxes - 1];  // from the inside out
};

// What the kernels without tiles have in common.
template <class Index>
struct Items {
  Vector pattern;  // of a fill: byte i goes to the addresses that are i modulo 16
  Range source;    // from the lowest byte to copy to the highest; source offsets count from its beginning
  Address dst;
  Index count;
  bool batched;  // whether a thread takes several items
};

// An item is a unit, and offsets are in units, so that 32 bits reach further.
template <class Index>
struct UnitArguments {
  Items<Index> items;
  Walk<Index> walk;
};

// An item is the part of a row that lies in one aligned vector of the destination. Offsets are in bytes.
template <class Index>
struct RowArguments {
  Items<Index> items;
  uint64_t row_bytes;
  Index row_vectors;  // the most that a row meets
  Divisor<Index> per_row;
  Walk<Index> walk;  // over the rows
};

// A tile's memory on one side: contiguous segments, a stride apart.
struct Segments {
  Address first;  // the lowest byte of the first tile's first segment
  int64_t stride_bytes;
  uint32_t bytes, vectors;  // of one; the vectors are the most that it meets
  uint32_t all_vectors;
  SmallDivisor per_segment;
};

struct TileArguments {
  // The last tile of an axis starts early, so that all tiles have one shape. It does not write what it shares with the
  // tile before: the first of its segments in the destination, or the first bytes of each.
  struct GridAxis {
    Divisor<uint32_t> per_axis;
    uint32_t tiles, tile_extent, skipped_segments, skipped_bytes;
    int64_t last_start, src_stride_bytes, dst_stride_bytes;
  };
  struct TileAxis {
    SmallDivisor inner_units;
    uint32_t carry_bytes;
  };

  Range source;
  Segments from, to;
  // In shared memory. The pitch equals the source's stride modulo 16, so that every segment keeps its alignment.
  uint32_t pitch_bytes, origin_bytes, step_bytes;
  int tile_axes, grid_axes;
  TileAxis outer[kMaxTileAxes - 1];  // as in a Walk
  GridAxis grid[kMaxAxes];
};

}  // namespace slicecheck::impl::cuda
