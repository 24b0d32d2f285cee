// Groups one backend's new failures into findings. The gate has judged them already, so nothing here changes a status.
//
// A hit that has a finding's signature and meets its condition is counted there. Any other is shrunk, clear of those
// conditions so that it cannot slide into a known fault, and the cases around its witness give it a condition of its
// own. Hits that do not fail alone, or that there is no time or means to try, are told apart by the run's own cases.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <vector>

#include "harness/results/finding.h"
#include "harness/triage/conditions.h"
#include "harness/triage/fault.h"
#include "harness/triage/investigator.h"
#include "harness/triage/prober.h"

namespace slicecheck {

// A case of the run that passed in some modes.
struct Passed {
  Case c;
  uint32_t modes;
  Sample sample;
};

class Triage {
 public:
  struct Run {
    Scope scope;
    std::function<const std::vector<Passed>&()> passed;
    // Up to `count` of the cases before the one at `index`.
    std::function<std::vector<Case>(uint64_t index, size_t count)> before;
    // Whether a waiver would cover the case, were it to fail alone in that way.
    std::function<bool(const Case&, const Phrases&, const Failure&)> is_waived;
  };

  // With no prober, no case can be tried again.
  Triage(Prober* prober, const Capabilities& backend, Run run)
      : prober_(prober), backend_(backend), run_(std::move(run)) {}

  void add(Hit hit) { waiting_.push_back(std::move(hit)); }
  size_t waiting() const { return waiting_.size(); }

  // Attributes the waiting hits. Unless it is to take `all`, those that need the run's cases wait until they are many.
  void settle(bool all);

  const std::list<Fault>& faults() const { return faults_; }
  std::vector<Finding> findings() const;

 private:
  Samples passed_beside(const Signature& signature, uint32_t modes) const;
  Fault* match(const Hit& hit, bool fails_alone);
  Investigator::Avoided other_faults(const Hit& hit, const Fault* own) const;
  std::optional<CallOptions> options_to_fail(const Hit& hit);
  void investigate(const Hit& hit, CallOptions way, Fault* own = nullptr);
  void take_in(Fault fault);
  void investigate_waiting();
  bool audit();
  void add_single(const Hit& hit);
  void group(std::vector<Hit> hits, bool were_tried);
  void find_sequence(Fault& fault);
  void count(std::vector<Hit>& hits, bool fail_alone);

  Prober* prober_;
  Capabilities backend_;
  Run run_;
  std::list<Fault> faults_;
  std::vector<Hit> waiting_, not_alone_, untried_;
  std::map<Signature, int> investigations_, misses_;
};

}  // namespace slicecheck
