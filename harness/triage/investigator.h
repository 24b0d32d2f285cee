// Makes one failing case small, and learns which of its features the fault needs.
#pragma once

#include <functional>
#include <vector>

#include "harness/triage/features.h"
#include "harness/triage/prober.h"

namespace slicecheck {

class Investigator {
 public:
  // No case that meets one of the conditions in `avoided` is tried: another fault would make it fail.
  Investigator(Prober& prober, const Scope& scope, Failure failure, std::vector<Features> avoided = {})
      : prober_(prober), scope_(scope), failure_(failure), avoided_(std::move(avoided)) {}

  // With `any_kind`, it may move to another dialect and dtype of the scope.
  Case shrink(Case c, bool any_kind);

  // The same elements, asked for in plainer words, if those fail too and meet a condition that is avoided. The witness
  // is then only another way to that fault.
  std::optional<Case> avoided_twin(const Case& witness);

  // Varies the witness, and returns the condition without the features that the fault turns out not to need.
  Features widen(const Case& witness, Features condition);

 private:
  bool is_avoided(const Case& c) const;
  bool fails(const Case& c) { return !is_avoided(c) && prober_.fails(c, failure_); }
  Case descend(Case c);
  Case in_plainest_kind(Case c);
  Case in_widest_dtype(Case c);
  std::optional<Case> in_dialect(const Case& c, size_t dialect) const;
  std::optional<Case> in_dtype(const Case& c, size_t dtype) const;
  std::vector<Case> variants_of(const Case& witness) const;

  Prober& prober_;
  Scope scope_;
  Failure failure_;
  std::vector<Features> avoided_;
};

}  // namespace slicecheck
