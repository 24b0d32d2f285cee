// The Ascend kernels on the simulator.
#pragma once

#include <cstdint>

#include "ascend_sim/device.h"
#include "impl/ascend/tiling.h"

namespace slicecheck::impl::ascend {

struct Kernels {
  void (*slice)(uint8_t* x, uint8_t* y, Tiling tiling);
  void (*fill)(uint8_t* y, Tiling tiling);
};

// The one source, as compiled for this __NPU_ARCH__.
template <int kArch>
Kernels compiled_kernels();

// Each tiles the plan for the device's chip, runs the kernel, and returns the tiling. The pointers are the device's.
// Throws ascend_sim::Fault.
Tiling simulate_slice(ascend_sim::Device& device, const Plan& plan, uint8_t* x, uint8_t* y);
Tiling simulate_fill(ascend_sim::Device& device, const Plan& plan, const Pattern& pattern, uint8_t* y);

}  // namespace slicecheck::impl::ascend
