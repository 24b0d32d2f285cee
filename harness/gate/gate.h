// Whether one call passes, is known, is new or was not judged. This is a pure function of the call and the waivers: it
// sees no finding, no other call, no budget and no clock.
#pragma once

#include <span>
#include <string_view>

#include "harness/gate/baseline.h"
#include "harness/results/tally.h"

namespace slicecheck {

// One case in one mode.
struct Observation {
  const Case& c;
  const Phrases& phrases;
  std::string_view mode;
  Verdict verdict = Verdict::kPass;
  std::string_view symptom;
  Retry repeat = Retry::kUntried;  // the same call, made again
  Retry alone = Retry::kUntried;   // the case in a fresh process, with no earlier call
  bool cut_short = false;          // a timeout that has not had the whole time
};

struct Decision {
  enum class Needs : uint8_t { kNothing, kRepeat, kAlone };

  Standing standing;
  const Waiver* waiver = nullptr;  // of a known failure
  Needs needs = Needs::kNothing;   // the retry that would settle one that is not judged
};

// Whether the waiver has the failure's op, mode, verdict and symptom.
bool has_signature(const Waiver& waiver, const Observation& seen);
// Whether the call also meets its condition.
bool is_about(const Waiver& waiver, const Observation& seen);

Decision decide(const Observation& seen, std::span<const Waiver> waivers);

// Of a verdict that is no failure.
Standing standing_of(Verdict verdict);

}  // namespace slicecheck
