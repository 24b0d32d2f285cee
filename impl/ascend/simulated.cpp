#include "impl/ascend/simulated.h"

namespace slicecheck::impl::ascend {
namespace {

Target target_of(const ascend_sim::Chip& chip) {
  return {chip.arch == ascend_sim::kAscend950.arch, chip.cores, chip.buffer_bytes};
}

Kernels kernels_for(const Target& target) {
  return target.is_950 ? compiled_kernels<ascend_sim::kAscend950.arch>()
                       : compiled_kernels<ascend_sim::kAtlasA2.arch>();
}

}  // namespace

Tiling simulate_slice(ascend_sim::Device& device, const Plan& plan, uint8_t* x, uint8_t* y) {
  const Target target = target_of(device.chip());
  const Tiling tiling = tile_slice(plan, target, reinterpret_cast<uintptr_t>(x), reinterpret_cast<uintptr_t>(y));
  if (tiling.tiles > 0) device.launch(static_cast<int>(tiling.cores), kernels_for(target).slice, x, y, tiling);
  return tiling;
}

Tiling simulate_fill(ascend_sim::Device& device, const Plan& plan, const Pattern& pattern, uint8_t* y) {
  const Target target = target_of(device.chip());
  const Tiling tiling = tile_fill(plan, pattern, target, reinterpret_cast<uintptr_t>(y));
  if (tiling.tiles > 0) device.launch(static_cast<int>(tiling.cores), kernels_for(target).fill, y, tiling);
  return tiling;
}

}  // namespace slicecheck::impl::ascend
