// A condition cannot show a new fault inside itself. So a baseline pins cases with their outcomes, and each run tries
// those first.
#pragma once

#include <string>
#include <vector>

#include "harness/campaign/gated_backend.h"
#include "harness/results/results.h"
#include "harness/triage/hit.h"

namespace slicecheck {

struct PinTrial {
  std::vector<Fixed> fixed;
  std::vector<std::string> lapsed;  // the waivers whose witness no longer shows their fault, fixed ones too
  std::vector<Hit> new_failures;    // that no waiver covers
  std::vector<Finding> changed;     // a waiver covers them, but they had another outcome
  std::vector<std::string> shortfalls;
};

// Gives the subject those of the baseline's waivers that are its own and have not lapsed, and then tries its pins.
PinTrial try_pins(GatedBackend& subject, const Baseline& baseline, const Scope& scope);

struct Tried {
  Case c;
  Phrases phrases;
  int mode = 0;
};

// Up to `count` of them, each with the most phrases that those before it lack.
std::vector<Tried> most_varied(std::vector<const Tried*> candidates, size_t count);

// Makes pins, of cases whose outcome is the same in two processes.
class Pinner {
 public:
  explicit Pinner(GatedBackend& subject) : subject_(subject), second_(subject.spec, subject.info) {}

  // Nothing for a case that is not run, has no steady outcome, or fails with no waiver.
  std::optional<Pin> pin(const Case& c, int mode, bool may_hang = false);
  // With the outcomes that they have now. One of a mode that was left out stays as it is.
  std::vector<Pin> pin_again(const std::vector<Pin>& pins);

 private:
  GatedBackend& subject_;
  Prober second_;
};

}  // namespace slicecheck
