// A plan at its addresses, in the widest units that they allow.
#pragma once

#include <array>
#include <cstdint>

#include "impl/cuda/kernels/arguments.h"
#include "impl/plan.h"

namespace slicecheck::impl::cuda {

struct Layout {
  // The plan has elements. A fill's `src_first` is 0.
  Layout(const Plan& plan, planning::Source kind, Address src_first, Address dst_first);

  // The most aligned vectors that `bytes` meet, starting at `first` or a sum of strides from it. `stride_bits` is the
  // strides joined with |.
  static int64_t vectors_met(Address first, uint64_t stride_bits, int64_t bytes);

  Address src, dst;  // of the first unit, which is the lowest in the destination
  Range source;      // from the lowest byte to copy to the highest
  uint64_t dst_bytes;
  int unit_bytes;     // 1 to 16; it divides both addresses and every stride
  int64_t row_bytes;  // contiguous on both sides; if that is above a unit, it is axis 0
  int64_t units = 1;
  int rank = 0;                           // at least 1
  std::array<Plan::Axis, kMaxAxes> axes;  // innermost first, by their strides in the destination, which are positive
};

}  // namespace slicecheck::impl::cuda
