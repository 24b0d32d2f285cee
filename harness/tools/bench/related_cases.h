// The cases that a benchmark times beside a workload, which is valid.
#pragma once

#include <cstdint>
#include <optional>

#include "harness/model/case.h"

namespace slicecheck {

// The same work `factor` times over, along a new outermost axis. Nothing for a chain, or past the limits on a case.
std::optional<Case> grow(const Case& c, int64_t factor);

// The slice that reads what an assignment writes.
std::optional<Case> matching_slice(const Case& c);

}  // namespace slicecheck
