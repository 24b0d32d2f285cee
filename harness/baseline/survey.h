// Learns the condition of a waiver.
//
// One that is too wide hides new faults, and one that is too narrow fails a later run on the old fault. So it is made
// of the few phrases that hold for all of the fault's cases and rule out the most others, and each phrase is then put
// to the test: cases that miss only that phrase are run, from a pool of random ones and from a walk among failing ones.
#pragma once

#include <functional>
#include <vector>

#include "harness/baseline/phrases.h"
#include "harness/generate/deck.h"
#include "harness/triage/finding.h"
#include "harness/triage/prober.h"
#include "harness/triage/unstated_limits.h"

namespace slicecheck {

// Random cases of one op that one backend takes.
class Pool {
 public:
  Pool(const DeckSpec& spec, const Capabilities& backend, Op op, const UnstatedLimit& limit);

  size_t size() const { return phrases_.size(); }
  const Phrases& phrases(size_t position) const { return phrases_[position]; }
  Case at(size_t position) const { return deck_.at(indices_[position]); }
  const std::vector<Dtype>& dtypes() const { return dtypes_; }

  size_t count(const Condition& condition) const;
  // Of the phrases that a fault's cases share. The passing cases count beside the pool's own.
  Condition narrowest(const Phrases& shared, const std::vector<Phrases>& passing = {}) const;

 private:
  Deck deck_;
  std::vector<uint64_t> indices_;
  std::vector<Phrases> phrases_;
  std::vector<Dtype> dtypes_;
};

// What the finding's cases and its witness share.
Phrases shared_phrases(const Finding& finding, const Capabilities& backend);

struct Surveyed {
  Condition condition;
  uint32_t verdicts = 0, modes = 0;
  std::vector<Case> strays;  // failing cases that only a far wider condition would take in
};

// No case is run for which `is_anothers` holds: another fault may make it fail.
Surveyed survey(Prober& prober, const Pool& pool, const Finding& finding,
                const std::function<bool(const Phrases&)>& is_anothers);

}  // namespace slicecheck
