// Times backends against each other. They take short turns, round after round, so that whatever else the machine is
// doing falls on all of them alike. Those that wait are stopped, because an idle thread pool may spin.
#pragma once

#include <deque>
#include <string>

#include "harness/tools/bench/timings.h"
#include "harness/worker/worker.h"

namespace slicecheck {

// A worker holds one call at a time, so an assignment's matching slice runs in a second worker for each backend.
struct BenchWorkers {
  std::deque<StartedWorker> own, for_slices;
};

// The case is valid. Each backend's result is checked first, in each of its modes, and the fastest mode counts.
WorkloadTimings time_workload(std::string id, const Case& c, BenchWorkers& workers, int threads);

}  // namespace slicecheck
