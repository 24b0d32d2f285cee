// The executable specification's entry point.
#pragma once

#include "reference/call.h"
#include "reference/ruling.h"

namespace slicecheck::reference {

// Whether the dialect's system has this dtype.
bool has_dtype(Dialect dialect, Dtype dtype);

// Rules on a call. Its view, if any, has one stride an axis and stays at or above position 0.
Ruling resolve(const Call& call);

}  // namespace slicecheck::reference
