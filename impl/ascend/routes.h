// How a tile of a given shape is laid out in the unified buffer, and which copies move it.
#pragma once

#include <cstdint>

#include "impl/ascend/tiling.h"

namespace slicecheck::impl::ascend {

struct Placement {
  Target target;
  uintptr_t src_address, dst_address;
};

// Completes both routes from the method, the tile and the strides in global memory. False if the tile does not fit the
// buffer or a call's limits.
bool lay_out(Tiling& tiling, const Placement& placement);

}  // namespace slicecheck::impl::ascend
