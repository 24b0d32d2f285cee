// Builds a run's results from its batches.
#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <set>
#include <vector>

#include "harness/baseline/gate.h"
#include "harness/cli/options.h"
#include "harness/report/results.h"
#include "harness/run/source.h"
#include "harness/triage/hangs.h"
#include "harness/triage/reproducers.h"
#include "harness/triage/triage.h"

namespace slicecheck {

struct Subject {
  WorkerSpec spec;
  BackendInfo info;
  const Gate* gate = nullptr;
};

class Collector {
 public:
  // `deck` is null if the cases are from files.
  Collector(const Options& options, const std::vector<Subject>& subjects, const Source& source, const DeckSpec* deck);

  // Batches come in case order. Findings are made, and saved, after fixed numbers of cases, so they do not depend on
  // how the cases were batched, and they outlive a killed run.
  void add(const Batch& batch);

  uint64_t case_count() const { return cases_; }
  size_t finding_count() const { return finding_count_; }

  Results finish();

 private:
  struct Examiner {
    Examiner(const Subject& subject, const Scope& scope, const DeckSpec& typical, Triage::Lookback lookback)
        : gate(*subject.gate),
          limits(typical, subject.info.capabilities),
          population(typical, subject.info.capabilities),
          triage(subject.spec, subject.info, scope, population, std::move(lookback)),
          hangs(subject.spec, subject.info, scope),
          reproducers(triage.prober()) {}

    const Gate& gate;
    std::vector<Finding> known_hangs;
    // Of the hits that do not fail alone. Whether a waiver covers them goes by their witness, which may yet change.
    Tally stateful_if_known, stateful_if_new;
    LimitWatch limits;
    Population population;
    Triage triage;
    Hangs hangs;
    Reproducers reproducers;
  };

  std::vector<Case> cases_before(uint64_t index, size_t count) const;
  void add_record(const Batch& batch, size_t backend, size_t position);
  void add_hang(size_t backend, Hit hit);
  void poll_hangs(size_t backend, bool wait);
  bool is_too_early(size_t backend) const;
  void settle(bool last);
  void save_findings();
  void look_for_disagreement(const Batch& batch, size_t position);
  Evidence answers_to(const Case& c);

  const Options& options_;
  const Source& source_;
  const bool from_files_;
  Results results_;
  std::vector<std::unique_ptr<Examiner>> examiners_;  // one for each backend
  uint64_t cases_ = 0, next_round_at_ = 0, longest_round_;
  std::deque<Case> recent_;  // of files, which cannot be read again: the cases up to the latest
  size_t finding_count_ = 0;
  std::set<std::filesystem::path> saved_;  // the files that this run has made
};

}  // namespace slicecheck
