// Builds a run's results from its batches.
#pragma once

#include <deque>
#include <filesystem>
#include <list>
#include <set>
#include <vector>

#include "harness/campaign/backend_run.h"
#include "harness/campaign/run_options.h"

namespace slicecheck {

class Collector {
 public:
  Collector(const RunOptions& options, const Source& source) : options_(options), source_(source) {}

  // For each backend, in the order of a job's.
  void add_backend(GatedBackend& subject, PinTrial pins);

  // Batches come in case order. Findings are made, and saved, after fixed numbers of cases, so they do not depend on
  // how the cases were batched, and they outlive a killed run.
  void add(const Batch& batch);

  uint64_t case_count() const { return cases_; }
  size_t finding_count() const { return finding_count_; }

  // The jobs must last until this returns.
  Results finish();

  std::list<BackendRun>& backend_runs() { return backend_runs_; }

 private:
  bool from_files() const { return !options_.paths.empty(); }
  std::vector<Case> cases_before(uint64_t index, size_t count) const;
  void settle(bool last);
  void save_findings();
  void look_for_disagreement(const Batch& batch, size_t position);
  Evidence answers_to(const Case& c);

  const RunOptions& options_;
  const Source& source_;
  Results results_;
  std::list<BackendRun> backend_runs_;
  uint64_t cases_ = 0, last_round_at_ = 0, first_index_ = 0;
  bool compiles_ = false;
  std::deque<Case> recent_;  // of files, which cannot be read again: the cases up to the latest
  size_t finding_count_ = 0;
  std::set<std::filesystem::path> saved_;  // the files that this run has made
};

}  // namespace slicecheck
