#include "harness/gate/gate.h"

#include <algorithm>

#include "harness/execute/answer.h"

namespace slicecheck {

bool has_signature(const Waiver& waiver, const Observation& seen) {
  const auto has = [](const std::vector<std::string>& list, std::string_view name) {
    return list.empty() || std::ranges::count(list, name) > 0;
  };
  return waiver.witness.call.op == seen.c.call.op && (waiver.verdicts >> ordinal(seen.verdict) & 1U) != 0 &&
         has(waiver.modes, seen.mode) && has(waiver.symptoms, seen.symptom);
}

bool is_about(const Waiver& waiver, const Observation& seen) {
  if (!has_signature(waiver, seen)) return false;
  const Case& c = seen.c;
  // A failure against an answer from outside says nothing of the cases around it.
  if (!agrees_with_reference(c))
    return waiver.is_for_witness_only() && waiver.witness.call == c.call && waiver.witness.expect == c.expect;
  if (waiver.is_for_witness_only()) return waiver.witness.call == c.call && agrees_with_reference(waiver.witness);
  return waiver.test != nullptr ? waiver.test(c.call, reference::resolve(c.call))
                                : meets(seen.phrases, waiver.condition);
}

Decision decide(const Observation& seen, std::span<const Waiver> waivers) {
  using enum Decision::Needs;
  if (!is_finding(seen.verdict)) return {standing_of(seen.verdict)};
  Decision decision{Standing::kNew};
  for (const Waiver& waiver : waivers) {
    if (!is_about(waiver, seen) || (waiver.after_earlier_calls && seen.alone == Retry::kFailed)) continue;
    if (!waiver.flaky && seen.repeat == Retry::kPassed) {
      // It was killed early on this waiver's word, and may only have been slow.
      if (seen.cut_short) decision.standing = Standing::kNotJudged;
    } else if (!waiver.flaky && seen.repeat == Retry::kUntried) {
      decision = {Standing::kNotJudged, nullptr, kRepeat};
    } else if (waiver.after_earlier_calls && seen.alone == Retry::kUntried) {
      decision = {Standing::kNotJudged, nullptr, kAlone};
    } else {
      return {Standing::kKnown, &waiver};
    }
  }
  return decision;
}

Standing standing_of(Verdict verdict) {
  if (verdict == Verdict::kPass) return Standing::kPass;
  if (verdict == Verdict::kUnsupported) return Standing::kUnsupported;
  return verdict == Verdict::kUnspecified ? Standing::kUnspecified : Standing::kNotJudged;
}

}  // namespace slicecheck
