// What a GPU gives the backend and the library, on the CPU. The variable FAULT plants a fault in the backend's device.
#include <cstdlib>
#include <string_view>

#include "harness/backends/cuda/emulated.h"
#include "impl/cuda/runtime.h"

namespace slicecheck::backends::cuda {
namespace {

bool is_planted(std::string_view fault) {
  const char* planted = std::getenv("FAULT");
  return planted != nullptr && planted == fault;
}

uint8_t& byte_at(impl::cuda::Address address) {
  return *reinterpret_cast<uint8_t*>(address);  // NOLINT(performance-no-int-to-ptr): it came from a pointer
}

// The faults strike outputs of three bytes.
class PlantedDevice : public EmulatedDevice {
 public:
  std::shared_ptr<uint8_t> allocate(size_t bytes) override {
    if (is_planted("small-memory") && bytes > 1 << 16) throw Stop(Stop::Cause::kNoMemory, "cudaErrorMemoryAllocation");
    return EmulatedDevice::allocate(bytes);
  }

  void run(const impl::cuda::Launch& launch, const impl::cuda::Bounds& bounds) override {
    const auto& [input, output, output_bytes, once] = bounds;
    spoilt_ |= output_bytes == 3 && is_planted("trap");
    if (spoilt_) throw Stop(Stop::Cause::kDeviceFault, "cudaErrorIllegalAddress: planted");
    EmulatedDevice::run(launch, bounds);
    if (output_bytes != 3) return;
    if (is_planted("wrong")) byte_at(output.begin) ^= 1;
    if (is_planted("before-output")) byte_at(output.begin - 1) ^= 1;
    if (is_planted("far-past-output")) byte_at(output.end + 1023) ^= 1;
    if (input.begin == input.end) return;
    if (is_planted("long-copy")) byte_at(output.end) = byte_at(input.end);
    if (is_planted("into-input")) byte_at(input.begin) ^= 1;
    if (is_planted("past-input")) byte_at(input.end) ^= 1;
  }

 private:
  bool spoilt_ = false;
};

}  // namespace

std::unique_ptr<Device> open_device() {
  if (is_planted("no-device")) throw Stop(Stop::Cause::kDeviceFault, "there is no CUDA device: planted");
  return std::make_unique<PlantedDevice>();
}

}  // namespace slicecheck::backends::cuda

namespace slicecheck::impl::cuda {

// A launch does not say what its plan was, so its bounds are left open.
const char* enqueue(const Launch& launch, CUstream_st* /*stream*/) {
  emulate_blocks(launch, {{0, UINT64_MAX}, {0, UINT64_MAX}}, 0, launch.blocks);
  return nullptr;
}

const char* borrow(void*& memory, size_t bytes, CUstream_st* /*stream*/) {
  if (backends::cuda::is_planted("small-memory")) return "out of memory";
  memory = std::memset(new uint8_t[bytes], 0xd7, bytes);
  return nullptr;
}

const char* give_back(void* memory, CUstream_st* /*stream*/) {
  delete[] static_cast<uint8_t*>(memory);
  return nullptr;
}

}  // namespace slicecheck::impl::cuda
