// The emulation as a device, whose memory is the host's.
#pragma once

#include <cstring>

#include "harness/backends/cuda/device.h"

namespace slicecheck::backends::cuda {

class EmulatedDevice : public Device {
 public:
  std::string name() const override { return "emulated"; }

  std::shared_ptr<uint8_t> allocate(size_t bytes) override {
    return {new uint8_t[bytes], std::default_delete<uint8_t[]>()};
  }

  void upload(uint8_t* to, const uint8_t* host, size_t bytes) override { std::memcpy(to, host, bytes); }
  void download(uint8_t* host, const uint8_t* from, size_t bytes) override { std::memcpy(host, from, bytes); }

  void run(const impl::cuda::Launch& launch, const impl::cuda::Bounds& bounds) override {
    try {
      impl::cuda::emulate(launch, bounds);
    } catch (const impl::cuda::Fault& fault) {
      throw Stop(fault.out_of_bounds ? Stop::Cause::kOutOfBounds : Stop::Cause::kEmulatedFault, fault.what());
    }
  }
};

}  // namespace slicecheck::backends::cuda
