// One function a dialect. resolve() has checked the target's dtype.
#pragma once

#include "reference/call.h"
#include "reference/ruling.h"

namespace slicecheck::reference {

Ruling fill_cann(const Call& call);
Ruling fill_torch(const Call& call);

}  // namespace slicecheck::reference
