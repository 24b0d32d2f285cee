// All that the cuda backends ask of a device. gpu.cu and emulated.cpp each define open_device().
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include "impl/cuda/emulation.h"

namespace slicecheck::backends::cuda {

// A call has ended early. The message's first word names the kind.
class Stop : public std::runtime_error {
 public:
  enum class Cause : uint8_t {
    kNoMemory,
    kOutOfBounds,
    kEmulatedFault,
    kDeviceFault  // CUDA then fails every later call of the process
  };

  Stop(Cause why, const std::string& message) : std::runtime_error(message), cause(why) {}
  Cause cause;
};

// Each call has taken effect when it returns, or throws Stop.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual std::shared_ptr<uint8_t> allocate(size_t bytes) = 0;
  virtual void upload(uint8_t* to, const uint8_t* host, size_t bytes) = 0;
  virtual void download(uint8_t* host, const uint8_t* from, size_t bytes) = 0;
  // Only the emulation can hold it to the bounds.
  virtual void run(const impl::cuda::Launch& launch, const impl::cuda::Bounds& bounds) = 0;
};

// Throws Stop if there is none.
std::unique_ptr<Device> open_device();

}  // namespace slicecheck::backends::cuda
