// Hands a launch to the CUDA runtime.
#pragma once

#include <slicecheck/kernels_cuda.h>

#include "impl/cuda/launch.h"

namespace slicecheck::impl::cuda {

// One kernel on the current device, or none for an empty plan. It neither allocates nor waits. Returns null, or why it
// failed as static text.
const char* enqueue(const Launch& launch, CUstream_st* stream);

}  // namespace slicecheck::impl::cuda
