// One run: it loads the backends, tries the baseline's pins, and then runs the cases.
#pragma once

#include <functional>
#include <list>
#include <optional>

#include "harness/campaign/baseline_update.h"
#include "harness/campaign/case_selection.h"
#include "harness/campaign/collector.h"
#include "harness/search/searched_source.h"
#include "harness/worker/runner.h"

namespace slicecheck {

class Campaign {
 public:
  // Reads the baseline and opens the files. Throws InputError.
  explicit Campaign(const RunOptions& options);

  // A mistake that is met in a file ends the run, with what was found before it. `progress` is called now and then.
  Results run(const std::function<void(const Collector&, double seconds)>& progress);
  bool met_mistake() const { return met_mistake_; }

  BaselineUpdate update(const Results& results);

 private:
  std::vector<Job> start_jobs();
  Source& start_source();
  void finish_search(Results& results);

  const RunOptions& options_;
  Baseline baseline_;
  CaseSelection case_selection_;
  std::list<GatedBackend> subjects_;
  std::vector<std::pair<std::string, std::string>> not_loaded_;
  std::vector<Case> saved_;  // by earlier searches
  std::optional<SearchedSource> searched_;
  std::optional<Collector> collector_;
  bool met_mistake_ = false;
};

}  // namespace slicecheck
