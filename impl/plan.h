// The one thing that kernels see: a strided copy or fill, with its axes merged and its elements widened.
#pragma once

#include <array>
#include <cstdint>

#include "impl/region.h"
#include "impl/types.h"

namespace slicecheck::impl {

struct Plan {
  struct Axis {
    int64_t extent, src_stride_bytes, dst_stride_bytes;  // a fill's source strides are 0
    bool operator==(const Axis&) const = default;
  };

  int width_bytes = 1;  // 1, 2, 4, 8 or 16; addresses need not be multiples of it
  int rank = 0;         // at least 1, unless there are no elements
  int64_t elements = 0;
  int64_t src_offset_bytes = 0, dst_offset_bytes = 0;  // from the tensors' first elements
  std::array<Axis, kMaxRank> axes;                     // outermost first; only the first `rank` are set
};

// Planning is pure and allocates nothing. The destination's strides go by output axis; with none it is dense.
Plan plan_slice(int width_bytes, const Region& region, Ints src_strides_elements, Ints dst_strides_elements = {});

// A fill's order is free, so the plan runs forwards through memory and visits a broadcast axis once.
Plan plan_fill(int width_bytes, Ints shape, Ints strides_elements);

}  // namespace slicecheck::impl
