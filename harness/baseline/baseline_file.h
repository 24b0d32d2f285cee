// A baseline as it is stored, format 1.
#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "harness/baseline/phrases.h"
#include "harness/triage/waivers.h"

namespace slicecheck {

struct BaselineEntry {
  enum class Reach : uint8_t {
    kByCondition,
    kStateful,  // all the cases that do not fail alone
    kWitness    // one case, whose `expect` is not the reference's answer
  };

  Waiver waiver;
  std::string backend, version, note;
  uint32_t verdicts = 0;           // a bit for each
  std::vector<std::string> modes;  // with none, all
  Reach reach = Reach::kByCondition;
  Condition condition;
  Case witness;
  bool flaky = false;  // the witness does not always fail, so its passing shows nothing

  std::vector<std::string> when() const;
  // That, as one line.
  std::string when_text() const;
};

// Findings point into it.
using Baseline = std::list<BaselineEntry>;

// Throws InputError, with the file, line and key.
Baseline read_baseline(const std::string& path);

// One line for each key and each phrase, so that a change shows in a diff as just that.
std::string baseline_text(const Baseline& baseline);

}  // namespace slicecheck
