// Cuts a copy into tiles for shared memory.
#pragma once

#include "impl/cuda/launch.h"
#include "impl/cuda/layout.h"

namespace slicecheck::impl::cuda {

// Sets all of the launch but its variant. Returns false where no tile is both large and dense enough to pay.
bool set_tiles(const Layout& layout, const Tuning& tuning, Launch& launch);

}  // namespace slicecheck::impl::cuda
