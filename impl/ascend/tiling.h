// The host's half of the Ascend kernels: from a plan to a method, a tile and a share for each core.
#pragma once

#include <cstdint>

#include "impl/ascend/kernels/tiling_data.h"
#include "impl/plan.h"

namespace slicecheck::impl::ascend {

struct Target {
  bool is_950;
  int cores;
  uint32_t buffer_bytes;  // of the unified buffer; at least 8 KiB
};

// Tiling is pure and allocates nothing. The addresses are those of the tensors' first elements, and only their
// alignment matters. Where a copy's destination overlaps itself, it gets any one of the elements.
Tiling tile_slice(const Plan& plan, const Target& target, uintptr_t src_address, uintptr_t dst_address);
Tiling tile_fill(const Plan& plan, const Pattern& pattern, const Target& target, uintptr_t dst_address);

}  // namespace slicecheck::impl::ascend
