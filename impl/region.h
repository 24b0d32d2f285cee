// A resolved slice: what every dialect's front end produces and the planner consumes.
#pragma once

#include <array>
#include <cstdint>

#include "impl/types.h"

namespace slicecheck::impl {

struct Region {
  struct Axis {
    int64_t first, step, count;  // the step is 1 wherever it is never taken, so it is always safe to scale
    int output_axis;             // -1 if the axis is dropped
  };

  int rank = 0, output_rank = 0;
  std::array<Axis, kMaxRank> axes;  // only the first `rank` and `output_rank` entries are set
  std::array<int64_t, kMaxOutputRank> output_sizes;

  Ints output_shape() const { return {output_sizes.data(), static_cast<size_t>(output_rank)}; }
};

}  // namespace slicecheck::impl
