// Builds a run's results from its batches.
#pragma once

#include <memory>
#include <vector>

#include "harness/cli/options.h"
#include "harness/report/results.h"
#include "harness/run/source.h"
#include "harness/triage/triage.h"

namespace slicecheck {

class Collector {
 public:
  Collector(const Options& options, const Source& source) : options_(options), source_(source) {}

  void add_backend(const WorkerSpec& spec, const BackendInfo& info);
  // Batches come in case order. A new finding is saved at once, so that it outlives a killed run.
  void add(const Batch& batch);

  uint64_t case_count() const { return results_.counts().cases(); }
  size_t finding_count() const { return finding_count_; }

  Results finish();

 private:
  void add_results(const Batch& batch, size_t backend);
  void look_for_disagreement(const Batch& batch, size_t position);
  Evidence answers_to(const Case& c);

  const Options& options_;
  const Source& source_;
  Results results_;
  std::vector<std::unique_ptr<Triage>> triages_;  // one for each backend
  size_t finding_count_ = 0;
};

}  // namespace slicecheck
