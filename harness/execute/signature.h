// How a call fails. Failures that differ in this are never one finding, and one waiver never covers both.
#pragma once

#include <string>
#include <string_view>

#include "harness/execute/outcome.h"
#include "harness/model/case.h"

namespace slicecheck {

// Baselines and reports store symptoms as text, so their words are part of those formats.
inline constexpr std::string_view kWrongElement = "wrong element";
inline constexpr size_t kMaxSymptomBytes = 400;

// The message's words, without what changes from case to case: numbers, lists, paths and the names of dtypes.
std::string without_values(std::string_view message);

// Of a failure, by its verdict and evidence: a wrong shape, dtype or element, the rule that an accepted call breaks,
// the buffer that was overrun, a signal, a simulator's rule and line, or a message without its values.
std::string symptom_of(const Ruling& ruling, const Outcome& outcome);

// The mode goes beside it, since one fault may show in several.
struct Signature {
  Op op = Op::kSlice;
  Verdict verdict = Verdict::kPass;
  std::string symptom;
  auto operator<=>(const Signature&) const = default;
};

Signature signature_of(const Case& c, const Outcome& outcome);

// One failed call of a run.
struct Failure {
  Signature signature;
  uint8_t mode = 0;
  GuardSide side = GuardSide::kBack;
  Retry repeat = Retry::kUntried;
  bool translated = false;
  bool cut_short = false;  // a timeout that has not had the whole time
};

}  // namespace slicecheck
