// Times backends against each other. They take short turns, round after round, so that whatever else the machine is
// doing falls on all of them alike. Those that wait are stopped, because an idle thread pool may spin.
#pragma once

#include <deque>
#include <string>

#include "harness/tools/bench/timings.h"
#include "harness/worker/worker.h"

namespace slicecheck {

// The case is valid. Each backend's result is checked first, in each of its modes, and the fastest mode counts.
WorkloadTimings time_workload(std::string id, const Case& c, std::deque<StartedWorker>& backends, int threads);

// The same work `factor` times over, along a new outermost axis. Nothing if that is past the limits on a case.
std::optional<Case> grow(const Case& c, int64_t factor);

}  // namespace slicecheck
