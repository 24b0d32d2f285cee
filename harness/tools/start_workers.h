// One worker a backend, for the commands that ask about one case at a time.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "harness/tools/options.h"
#include "harness/worker/worker.h"

namespace slicecheck {

// Throws LoadError if a backend does not load, and InputError for a mode that none has.
std::deque<StartedWorker> start_workers(const Options& options, const std::vector<std::string>& default_backends);

}  // namespace slicecheck
