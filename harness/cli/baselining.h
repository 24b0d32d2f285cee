// --baseline and --update-baseline.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "harness/baseline/gate.h"
#include "harness/cli/collector.h"
#include "harness/run/runner.h"

namespace slicecheck {

// Results point into it, so it must outlive them. Without --baseline it has no waivers.
class Baselining {
 public:
  // Reads the file. Throws InputError.
  explicit Baselining(const Options& options);

  // Puts the waivers in force. The job has a worker for each subject.
  void apply(std::vector<Subject>& subjects, const Job& job);

  // Empty if there is no baseline.
  std::string text() const { return options_.baseline ? baseline_text(baseline_) : ""; }

  // Writes the file, and returns what to tell the user.
  std::string update(const Results& results);

 private:
  const Options& options_;
  Baseline baseline_;
  std::list<Gate> gates_;  // one for each backend
};

}  // namespace slicecheck
