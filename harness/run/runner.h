// Runs a source's cases on all backends, in several jobs.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "harness/run/source.h"
#include "harness/run/worker.h"

namespace slicecheck {

// A job has a worker for each backend, and runs a batch on each in turn. So all backends see the same cases.
using Job = std::vector<std::unique_ptr<Worker>>;

// Runs until the source ends, the deadline passes or the user interrupts. `consume` gets the batches on the calling
// thread and in case order, so what it sees does not depend on the number of jobs. `tick` is called while waiting.
void run_jobs(std::vector<Job>& jobs, Source& source, const std::function<void(const Batch&)>& consume,
              const std::function<void()>& tick);

}  // namespace slicecheck
