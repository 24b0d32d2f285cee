// For a failure that needs earlier calls: finds them, and makes them few and small.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/triage/prober.h"

namespace slicecheck {

// Gives up to so many of the cases that came before the failing one, in order.
using Predecessors = std::function<std::vector<Case>(size_t count)>;

// A case that fails with the signature in a fresh worker, after its `earlier` calls. It may be one of the predecessors.
std::optional<Case> find_history(Prober& prober, const Case& c, const Failure& failure,
                                 const Predecessors& predecessors);

Case shrink_history(Prober& prober, Case c, const Failure& failure);

}  // namespace slicecheck
