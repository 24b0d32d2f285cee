// Learns waivers for a run's findings.
//
// A waiver's condition has only phrases that hold for every failure of its fault. It then runs cases that miss
// just one of them: a failure there goes to triage like any other, and so widens the condition or gets its own waiver.
// Cases inside the condition show what else it needs, and some are pinned.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <unordered_set>
#include <vector>

#include <deque>
#include "harness/campaign/backend_run.h"

namespace slicecheck {

class WaiverLearner {
 public:
  WaiverLearner(BackendRun& backend_run, SequenceSpec sequence);

  // They have no name and no pins yet. A fault for which there is no condition gets none, and is counted in `unwaived`.
  std::vector<Waiver> learn();
  size_t unwaived() const { return unwaived_; }

  // Cases that meet the waiver's condition, to be pinned: some that have failed, and some that have passed.
  std::vector<Tried> cases_inside(const Waiver& waiver);

  // The part of the op's random cases that meets the condition.
  double share(const Waiver& waiver);

 private:
  struct Drawn {
    uint64_t index;
    Phrases phrases;
  };
  struct Run {
    Tried tried;
    Signature signature;
    Sample sample;
  };

  const std::vector<Drawn>& pool(Op op);
  Condition condition_of(const Fault& fault);
  void explore(const Condition& condition, uint32_t modes, const CallOptions& way, std::vector<Case> failing,
               size_t inside, size_t beside);
  bool is_flaky(const Fault& fault);
  void add_waivers(const Fault& fault, std::vector<Waiver>& waivers);

  BackendRun& backend_run_;
  GatedBackend& subject_;
  Scope scope_;
  CaseSequence sequence_;
  std::map<Op, std::vector<Drawn>> pools_;
  std::deque<Run> runs_;
  std::unordered_set<std::string> seen_;
  std::vector<Hit> failures_;  // that triage has not had yet
  uint64_t walks_ = 0;
  size_t unwaived_ = 0;
};

}  // namespace slicecheck
