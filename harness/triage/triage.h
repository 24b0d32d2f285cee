// Groups one backend's failing cases by cause.
//
// A cause has a condition: features that its cases share. A hit that meets one is only counted. Any other is shrunk,
// keeping clear of the known conditions so that it cannot slide into a common fault, and becomes a cause of its own.
// All that happens in the one mode that failed. Two causes are one if they share a mode, and
// if the features that they share still say most of what the wider one's did.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <vector>

#include "harness/triage/finding.h"
#include "harness/triage/hit.h"
#include "harness/triage/population.h"
#include "harness/triage/prober.h"

namespace slicecheck {

class Triage {
 public:
  // Gives up to `count` of the cases before the one at `index`.
  using Lookback = std::function<std::vector<Case>(uint64_t index, size_t count)>;

  Triage(const WorkerSpec& spec, const BackendInfo& info, const Scope& scope, Population& population, Lookback lookback)
      : prober_(spec, info), scope_(scope), population_(population), lookback_(std::move(lookback)) {}

  // Holds the hit until settle().
  void add(Hit hit);
  size_t waiting() const { return waiting_.size(); }

  // Puts each waiting hit down to a cause. Hits are judged together, so that it can tell a common fault from a rare
  // one. `cases` is how many the run has had, or 0 if they are from files and so say nothing of how common a fault is.
  // `settled` gets each hit in case order.
  using Settled = std::function<void(const Hit&, const Features&, const Finding&)>;
  void settle(uint64_t cases, const Settled& settled);

  std::vector<Finding> findings();

  Prober& prober() { return prober_; }

 private:
  struct Cause {
    enum class Kind : uint8_t {
      kByCondition,
      kKnown,     // it has a waiver
      kStateful,  // its hits do not fail alone
      kDisputed   // one case, whose `expect` is not the reference's answer
    };
    Kind kind;
    Op op;
    std::vector<Failure> failures;
    Features condition;
    Finding finding;
    int attempts = 1;                  // at a small witness
    std::vector<Features> side_doors;  // other conditions that lead to it, which are not worth stating

    uint32_t modes = 0;   // in which its witnesses have failed
    bool strays = false;  // whether one of them has crashed, or touched memory that is not its own

    bool fails_like(const Failure& failure, int mode) const;
    bool explains(const Failure& failure, int mode, const Features& features) const;
    // Of a stateful cause: whether this hit is worth a search for its earlier calls.
    bool wants_witness(const Case& c) const;
  };

  struct Waiting {
    Hit hit;
    Failure failure;
    Features features;
    bool disputed;
    Cause* cause = nullptr;
  };

  // A hit that has been counted.
  struct Counted {
    Features features;
    const Cause* cause;
  };

  Cause* match(const Waiting& waiting);
  Cause* absorb(const Waiting& waiting);
  Cause* investigate(const Waiting& waiting);
  Cause* investigate_alone(const Waiting& waiting, const Outcome& outcome);
  Cause* investigate_history(const Waiting& waiting);
  Finding shrunk(const Waiting& waiting, const Outcome& outcome, const std::vector<Features>& avoided);
  void improve_witness(const Waiting& waiting);
  std::vector<Features> conditions_but(const Cause* own, const Failure& failure, int mode) const;
  bool is_one_cause(const Cause& cause, const Features& other_condition, const Cause* other, bool shrunk);
  double rate_of(const Features& condition, const Cause* one, const Cause* other) const;
  const Cause* cause_behind(const Case& sequence, bool lone_crash) const;
  Cause* merge_causes(Cause* followed);

  Prober prober_;
  Scope scope_;
  Population& population_;
  Lookback lookback_;

  std::list<Cause> causes_;
  std::vector<Waiting> waiting_;
  std::vector<Counted> counted_;  // all the hits of the first `counted_cases_` cases
  uint64_t counted_cases_ = 0, cases_ = 0;
  bool counting_ = true;
  int investigations_ = 0, rechecks_ = 0;
};

}  // namespace slicecheck
