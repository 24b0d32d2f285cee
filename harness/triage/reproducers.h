// Gets the scripts that show a backend's findings without slicecheck.
#pragma once

#include <map>
#include <string>

#include "harness/results/finding.h"
#include "harness/triage/prober.h"

namespace slicecheck {

class Reproducers {
 public:
  explicit Reproducers(Prober& prober) : prober_(prober) {}

  // Sets the finding's `reproducer`, or adds to its evidence why the backend could not write one.
  void attach(Finding& finding);

 private:
  Worker::Script write(const Finding& finding);

  Prober& prober_;
  std::map<std::pair<std::string, int>, Worker::Script> written_;  // by witness and mode
};

}  // namespace slicecheck
