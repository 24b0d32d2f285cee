// The executable specification's entry point.
#pragma once

#include "reference/call.h"
#include "reference/dialects.h"
#include "reference/ruling.h"

namespace slicecheck::reference {

// Rules on a call. Its view, if any, has one stride an axis and stays at or above position 0.
Ruling resolve(const Call& call);

}  // namespace slicecheck::reference
