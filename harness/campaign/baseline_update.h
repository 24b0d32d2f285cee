// --update-baseline
#pragma once

#include <list>
#include <string>

#include "harness/campaign/backend_run.h"

namespace slicecheck {

struct BaselineUpdate {
  std::string text;         // a line for each change, and one for the result
  bool waives_all = false;  // of the run's findings
};

// `before` is the baseline as the run read it. What other runs have written to the file since then stays.
BaselineUpdate update_baseline(const std::string& path, const Baseline& before, std::list<BackendRun>& backend_runs,
                               const Results& results);

}  // namespace slicecheck
