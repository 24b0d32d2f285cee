// One distinct fault of one backend.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/judge/outcome.h"
#include "harness/triage/features.h"
#include "harness/triage/waivers.h"

namespace slicecheck {

// What holds over every case that has been put down to a fault.
struct Extent {
  Features in_all = ~Features(), in_any;
  uint32_t verdicts = 0, modes = 0;  // a bit for each

  void add(const Extent& other) {
    *this = {in_all & other.in_all, in_any | other.in_any, verdicts | other.verdicts, modes | other.modes};
  }
  void add(const Features& features, Verdict verdict, int mode) {
    add({features, known_part(features), 1U << ordinal(verdict), 1U << mode});
  }
};

struct Finding {
  Case witness;                    // shrunk where that is possible, with the right answer as its `expect`
  Outcome outcome;                 // of the witness
  bool confirmed = false;          // whether the witness fails in a fresh worker
  bool against_reference = false;  // whether the case's `expect` is not the reference's answer
  const Waiver* waiver = nullptr;  // set on a known fault
  uint64_t count = 0, first_at = 0;
  std::vector<std::string> origins;                   // "file:line" of its first few cases, if they came from files
  std::optional<std::vector<std::string>> condition;  // what all its cases have in common, in words
  Features features;                                  // all that they have in common
  Extent extent;
  bool stateful = false;   // whether its cases do not fail alone
  std::string reproducer;  // a Python script, if the backend writes them
  std::string saved_as, reproducer_saved_as;
  std::string files;  // of a case that was run elsewhere, and so cannot be run again here: where its output is

  void count_in(const std::string& origin, uint64_t ran_before);
  void count_in(const Finding& other);
  // Adds the other's cases, and keeps the simpler witness.
  void take_in(Finding other);
};

}  // namespace slicecheck
