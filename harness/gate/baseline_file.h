// A baseline as it is stored. It reads formats 1 and 2, and writes 2.
#pragma once

#include <string>

#include "harness/gate/baseline.h"

namespace slicecheck {

// Throws InputError, with the file, line and key.
Baseline read_baseline(const std::string& path);

// One line for each key, phrase and pin, so that a change shows in a diff as just that.
std::string baseline_text(const Baseline& baseline);

}  // namespace slicecheck
