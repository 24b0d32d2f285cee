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
  bool stateful = false;                              // whether its cases do not fail alone
  std::string reproducer;                             // a Python script, if the backend writes them
  std::string saved_as, reproducer_saved_as;
  std::string files;  // of a case that was run elsewhere, and so cannot be run again here: where its output is

  void count_in(const std::string& origin, uint64_t ran_before);
  // Adds the other's cases, and keeps the simpler witness.
  void take_in(Finding other);
};

}  // namespace slicecheck
