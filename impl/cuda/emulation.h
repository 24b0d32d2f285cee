// Runs a launch on the CPU: the kernels' own thread bodies, for every thread of every block, with each access checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "impl/cuda/launch.h"

namespace slicecheck::impl::cuda {

// What a device would trap, or get wrong in silence. The message's first word names the kind.
class Fault : public std::runtime_error {
 public:
  Fault(bool stray, const std::string& message) : std::runtime_error(message), out_of_bounds(stray) {}
  bool out_of_bounds;
};

struct Bounds {
  Range readable, writable;
  int64_t output_bytes;
  bool once;  // whether a second store to a byte is a fault
};

// From the plan's lowest byte to its highest, on each side. A fill, whose `src` is null, may read nothing.
Bounds bounds_of(const Plan& plan, const void* src, const void* dst);

// Throws Fault.
void emulate(const Launch& launch, const Bounds& bounds);

// Only the blocks [first, end), for a grid too large to run. Returns how many bytes they stored.
int64_t emulate_blocks(const Launch& launch, const Bounds& bounds, int64_t first, int64_t end);

}  // namespace slicecheck::impl::cuda
