// The torch rules for a fill's value.
#pragma once

#include <slicecheck/backend.h>

#include "impl/types.h"

namespace slicecheck::faults {

struct Converted {
  const char* error = nullptr;  // why the call is invalid
  impl::Pattern pattern{};
};

Converted convert_value(const slicecheck_call& call);

}  // namespace slicecheck::faults
