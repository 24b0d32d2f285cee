// The Ascend kernels on a device. Get the tiling from impl/ascend/tiling.h, for the chip that this was compiled for.
#pragma once

#include <cstdint>

#include "impl/ascend/kernels/tiling_data.h"

namespace slicecheck::impl::ascend {

// Each queues the kernel on an aclrtStream, and does not wait. The pointers are the device's.
void launch_slice(const Tiling& tiling, uint8_t* x, uint8_t* y, void* stream);
void launch_fill(const Tiling& tiling, uint8_t* y, void* stream);

}  // namespace slicecheck::impl::ascend
