// The innermost loop of a slice.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/faults/plan.h"

namespace slicecheck::faults {

struct Source {
  int32_t dtype;
  int64_t width;
  const std::byte* origin;

  // Counted from the tensor's start, so that a fault does not depend on where the tensor was allocated.
  int64_t misalignment(const std::byte* at, int64_t unit) const { return (at - origin) & (unit - 1); }
};

void copy_row(const Source& source, Loop row, const std::byte* from, std::byte* to);
void copy_contiguous(const Source& source, int64_t bytes, const std::byte* from, std::byte* to);

// Does to the elements of a strided row what typed registers would have done on the way. Without a fault, nothing.
void pass_through_registers(const Source& source, Loop row, std::byte* elements);

}  // namespace slicecheck::faults
