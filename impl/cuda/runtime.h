// All that the library asks of the CUDA runtime, on the current device. Nothing here waits for the device. Each call
// returns null, or why it failed as static text.
#pragma once

#include <slicecheck/kernels_cuda.h>

#include "impl/cuda/launch.h"

namespace slicecheck::impl::cuda {

// It fails on a device for which the build has no code.
const char* load_kernels();

// One kernel, or none for an empty plan.
const char* enqueue(const Launch& launch, CUstream_st* stream);

// Memory for the work that is enqueued between the two.
const char* borrow(void*& memory, size_t bytes, CUstream_st* stream);
const char* give_back(void* memory, CUstream_st* stream);

}  // namespace slicecheck::impl::cuda
