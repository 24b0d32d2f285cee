// Compiled once for each chip, each time with another name for `device_code`, so that the two can share a program.
#include "impl/ascend/kernels/fill.asc"
#include "impl/ascend/kernels/slice.asc"
#include "impl/ascend/simulated.h"

namespace slicecheck::impl::ascend {

template <>
Kernels compiled_kernels<__NPU_ARCH__>() {
  return {device_code::slice_kernel, device_code::fill_kernel};
}

}  // namespace slicecheck::impl::ascend
