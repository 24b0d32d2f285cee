// The thread bodies as CUDA kernels. This file is all of the library that the emulation does not run.
#include <cuda_pipeline_primitives.h>

#include "impl/cuda/runtime.h"
#include "impl/cuda/variants.h"

namespace slicecheck::impl::cuda {
namespace {

template <class T>
SLICECHECK_DEVICE T* global_pointer(Address address) {
  return static_cast<T*>(__cvta_global_to_generic(address));
}

template <class T>
SLICECHECK_DEVICE T* shared_pointer(uint32_t offset) {
  extern __shared__ Vector tile[];
  return reinterpret_cast<T*>(reinterpret_cast<char*>(tile) + offset);
}

struct DeviceThread {
  uint32_t block, index;

  template <class T>
  SLICECHECK_DEVICE T load(Address address) const {
    if constexpr (sizeof(T) == sizeof(Vector)) {
      const ulonglong2 halves = __ldg(global_pointer<ulonglong2>(address));
      return {halves.x, halves.y};
    } else {
      return __ldg(global_pointer<T>(address));
    }
  }

  template <class T>
  SLICECHECK_DEVICE void store(Address address, T value) const {
    *global_pointer<T>(address) = value;
  }

  SLICECHECK_DEVICE void stage(uint32_t offset, Address address) const {
    __pipeline_memcpy_async(shared_pointer<Vector>(offset), global_pointer<Vector>(address), sizeof(Vector));
  }

  SLICECHECK_DEVICE void put(uint32_t offset, Vector vector) const { *shared_pointer<Vector>(offset) = vector; }

  template <class T>
  SLICECHECK_DEVICE T get(uint32_t offset) const {
    return *shared_pointer<T>(offset);
  }
};

template <class Body>
__global__ void __launch_bounds__(kBlockThreads) kernel(const __grid_constant__ typename Body::Arguments arguments) {
  DeviceThread thread{blockIdx.x, threadIdx.x};
  if constexpr (Body::kStaged) {
    const auto corner = Body::corner_of(thread.block, arguments);
    Body::before_barrier(thread, arguments, corner);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    Body::after_barrier(thread, arguments, corner);
  } else {
    Body::run(thread, arguments);
  }
}

template <size_t... kNumbers>
const void* function_of(size_t variant, std::index_sequence<kNumbers...> /*all*/) {
  static const void* const kFunctions[] = {reinterpret_cast<const void*>(&kernel<typename BodyOf<kNumbers>::Type>)...};
  return kFunctions[variant];
}

const char* text_of(cudaError_t error) { return error == cudaSuccess ? nullptr : cudaGetErrorString(error); }

}  // namespace

const char* load_kernels() {
  cudaFuncAttributes attributes;
  return text_of(cudaFuncGetAttributes(&attributes, function_of(0, VariantNumbers())));
}

const char* enqueue(const Launch& launch, CUstream_st* stream) {
  if (launch.blocks == 0) return nullptr;
  if (launch.blocks > kMaxBlocks) return "the tensor needs more blocks than a grid has";
  void* arguments = const_cast<void*>(static_cast<const void*>(&launch.arguments));
  return text_of(cudaLaunchKernel(function_of(launch.variant, VariantNumbers()), dim3(launch.blocks),
                                  dim3(kBlockThreads), &arguments, launch.shared_bytes, stream));
}

const char* borrow(void*& memory, size_t bytes, CUstream_st* stream) {
  return text_of(cudaMallocAsync(&memory, bytes, stream));
}

const char* give_back(void* memory, CUstream_st* stream) { return text_of(cudaFreeAsync(memory, stream)); }

}  // namespace slicecheck::impl::cuda
