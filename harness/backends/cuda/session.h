// Runs plans on a device, on copies of the host's buffers that have a canary on each side.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "harness/backends/cuda/device.h"

namespace slicecheck::backends::cuda {

// `tuned` is what the library's users get. The others bring to small cases the kernels that it keeps for large ones.
inline constexpr std::array<const char*, 3> kModes{"tuned", "staged", "wide"};

// Every kernel, and then the ways through them.
std::vector<std::string> path_names();

// Host memory, of which `lead_bytes` come before the tensor's first element.
struct Buffer {
  std::span<uint8_t> bytes;
  size_t lead_bytes = 0;
};

class Session {
 public:
  // All of these throw Stop.
  Session() : device_(open_device()) {}

  // Every buffer is copied back, and the result has a bit for each path taken. A copy's buffers are apart or the same.
  uint64_t copy(int mode, const impl::Plan& plan, Buffer input, Buffer output);
  uint64_t fill(int mode, const impl::Plan& plan, const impl::Pattern& pattern, Buffer target);

  std::string device_name() const { return device_->name(); }

 private:
  // The canaries differ, so that a copy that overruns both of its buffers shows.
  struct Mirror {
    const char* name;
    uint8_t canary;
    std::shared_ptr<uint8_t> memory;
    size_t capacity_bytes = 0;
    uint8_t* data = nullptr;
  };

  uint8_t* upload(Mirror& mirror, std::span<const uint8_t> host);
  void download(const Mirror& mirror, std::span<uint8_t> host);

  std::unique_ptr<Device> device_;
  Mirror input_{"input", 0x3c}, output_{"output", 0xc9};
};

}  // namespace slicecheck::backends::cuda
