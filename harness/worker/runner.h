// Runs a source's cases on all backends, in several jobs.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "harness/worker/batch_runner.h"
#include "harness/worker/source.h"

namespace slicecheck {

// A job has a runner for each backend, and runs a batch on each in turn. So all backends see the same cases.
using Job = std::list<BatchRunner>;

// Runs until the source ends, the deadline passes, the user interrupts or every backend is lost. What a job throws,
// such as a mistake in a file, is thrown once the batches before it are consumed. `consume` gets the batches on the
// calling thread and in case order, so what it sees does not depend on the number of jobs. `tick` is called while
// waiting.
void run_jobs(std::vector<Job>& jobs, Source& source, const std::function<void(const Batch&)>& consume,
              const std::function<void()>& tick);

}  // namespace slicecheck
