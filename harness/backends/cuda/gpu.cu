// The first device that the CUDA runtime shows.
#include "harness/backends/cuda/device.h"
#include "impl/cuda/runtime.h"

namespace slicecheck::backends::cuda {
namespace {

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  throw Stop(error == cudaErrorMemoryAllocation ? Stop::Cause::kNoMemory : Stop::Cause::kDeviceFault,
             std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error));
}

class Gpu final : public Device {
 public:
  Gpu() {
    if (const cudaError_t error = cudaGetDeviceProperties(&properties_, 0); error != cudaSuccess)
      throw Stop(Stop::Cause::kDeviceFault, std::string("there is no CUDA device: ") + cudaGetErrorString(error));
    if (const char* error = impl::cuda::load_kernels()) {
      throw Stop(Stop::Cause::kDeviceFault, "this build's kernels do not load on " + name() + " (sm_" +
                                                std::to_string(10 * properties_.major + properties_.minor) +
                                                "): " + error);
    }
    // Nothing orders this stream with the default one, so a kernel that ignored it would race with the copies.
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  }

  std::string name() const override { return properties_.name; }

  std::shared_ptr<uint8_t> allocate(size_t bytes) override {
    uint8_t* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    return {memory, [](uint8_t* allocated) { cudaFree(allocated); }};
  }

  void upload(uint8_t* to, const uint8_t* host, size_t bytes) override {
    check(cudaMemcpyAsync(to, host, bytes, cudaMemcpyHostToDevice, stream_));
    check(cudaStreamSynchronize(stream_));
  }

  void download(uint8_t* host, const uint8_t* from, size_t bytes) override {
    check(cudaMemcpyAsync(host, from, bytes, cudaMemcpyDeviceToHost, stream_));
    check(cudaStreamSynchronize(stream_));
  }

  void run(const impl::cuda::Launch& launch, const impl::cuda::Bounds& /*bounds*/) override {
    if (const char* error = impl::cuda::enqueue(launch, stream_))
      throw Stop(Stop::Cause::kDeviceFault, std::string("launch: ") + error);
    check(cudaStreamSynchronize(stream_));
  }

 private:
  cudaDeviceProp properties_{};
  cudaStream_t stream_ = nullptr;
};

}  // namespace

std::unique_ptr<Device> open_device() { return std::make_unique<Gpu>(); }

}  // namespace slicecheck::backends::cuda
