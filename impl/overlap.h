// What a copy must do when its source and its destination may share memory. Kernels need the two apart.
#pragma once

#include <cstdint>

#include "impl/plan.h"

namespace slicecheck::impl {

// A side's span is the memory from its lowest byte to its highest. Kernels may read the gaps in a source's span, so
// sides that only interleave are not apart.
enum class Overlap : uint8_t {
  kApart,    // the spans do not meet
  kSame,     // each element would be copied onto itself, so there is nothing to do
  kShifted,  // the sides have the same strides and the writes are nested, so one order of the elements is safe
  kTangled   // anything else
};

// For a plan from plan_copy(). The pointers are the tensors' first elements, and are never followed.
Overlap overlap_of(const Plan& plan, const void* src, const void* dst);

// One copy as two: from the source to `scratch_bytes` of dense memory, and from there to the destination.
// A broadcast element is held once.
struct TwoCopies {
  Plan to_scratch, from_scratch;
  int64_t scratch_bytes;
};

TwoCopies through_scratch(const Plan& plan);

}  // namespace slicecheck::impl
