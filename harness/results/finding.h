// One distinct fault of one backend.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/execute/outcome.h"
#include "harness/execute/signature.h"
#include "harness/model/case.h"
#include "harness/results/phrases.h"

namespace slicecheck {

// What reports show of a waiver.
struct WaiverLabel {
  std::string id, text, link;
};

// Whether the witness fails when it is tried again, in a fresh worker.
enum class Recurrence : uint8_t { kUntried, kNever, kSometimes, kAlways };

struct Finding {
  Signature signature;
  Case witness;     // shrunk where that is possible, with the right answer as its `expect`
  Outcome outcome;  // of the witness
  Recurrence recurrence = Recurrence::kUntried;
  Phrases phrases;                     // of the witness
  std::optional<Condition> condition;  // with none, the finding is about its witness alone
  bool against_reference = false;      // whether the case's `expect` is not the reference's answer
  std::optional<WaiverLabel> waiver;   // set on a known fault
  std::string pinned;                  // if the witness is pinned in the baseline: by what, and with which outcome
  uint64_t count = 0, first_at = 0;
  std::vector<std::string> origins;  // "file:line" of its first few cases, if they came from files
  std::optional<Case> given;         // the case at the first of those
  double waited_seconds = 0;         // for a witness that hangs, if that is less than the run's timeout
  std::string reproducer;            // a Python script, if the backend writes them
  std::string saved_as, reproducer_saved_as;
  std::string files;  // of a case that was run elsewhere, and so cannot be run again here: where its output is

  bool confirmed() const { return recurrence >= Recurrence::kSometimes; }

  // Counts one more failing case. `origin` is empty for a generated one.
  void count_in(const Case& c, const std::string& origin, uint64_t ran_before);
  // Adds the cases of another finding of the same fault, and keeps the better witness.
  void take_in(Finding other);
};

// Whether the one case shows a fault better: it is valid, or comes under no disputed rule, or is simpler.
bool is_better_witness(const Case& one, const Case& other);

// The one test, for runs, `merge`, `diff` and `judge`: the signatures agree, and each witness meets the other's
// condition.
bool same_fault(const Finding& one, const Finding& other);

}  // namespace slicecheck
