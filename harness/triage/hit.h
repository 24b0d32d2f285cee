// One failed call, as a run met it.
#pragma once

#include <cstdint>

#include "harness/casefile/reader.h"
#include "harness/execute/signature.h"
#include "harness/results/finding.h"
#include "harness/results/phrases.h"

namespace slicecheck {

struct Hit {
  FiledCase filed;
  Failure failure;
  Phrases phrases;
  uint64_t index = 0;       // of its case in the run
  uint64_t ran_before = 0;  // the cases that this backend had run by then
  bool is_of_run = true;    // and not a pin, or a case that was tried to learn a waiver

  void count_in(Finding& finding) const {
    if (is_of_run) finding.count_in(filed.c, filed.origin, ran_before);
  }
};

}  // namespace slicecheck
