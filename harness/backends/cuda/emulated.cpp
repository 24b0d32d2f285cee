#include "harness/backends/cuda/emulated.h"

namespace slicecheck::backends::cuda {

std::unique_ptr<Device> open_device() { return std::make_unique<EmulatedDevice>(); }

}  // namespace slicecheck::backends::cuda
