// Runs cases with no worker and no watch, where a debugger can stop them.
#pragma once

#include <string>
#include <vector>

#include "harness/worker/serve.h"

namespace slicecheck {

// This process becomes the backend's. Throws LoadError if it cannot.
[[noreturn]] void become_backend(std::vector<std::string> command, const std::vector<Case>& cases,
                                 const std::vector<std::string>& modes);

// The other half: calls the backend once for each case and mode, prints the verdicts, and returns the exit status.
int run_in_process(int descriptor, const Load& load);

}  // namespace slicecheck
