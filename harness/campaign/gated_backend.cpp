#include "harness/campaign/gated_backend.h"

#include <algorithm>

namespace slicecheck {
namespace {

Retry retry_of(const Outcome& outcome) {
  if (is_finding(outcome.verdict)) return Retry::kFailed;
  return outcome.verdict == Verdict::kNotJudged ? Retry::kUntried : Retry::kPassed;
}

}  // namespace

Decision GatedBackend::gate(const Case& c, const Phrases& phrases, Failure& failure) {
  const std::string mode = info.mode_name(failure.mode);
  Observation seen{c, phrases, mode, failure.signature.verdict, failure.signature.symptom, failure.repeat};
  seen.cut_short = failure.cut_short;
  const CallOptions way = options_of(failure);
  for (;;) {
    const Decision decision = decide(seen, waivers);
    if (decision.needs == Decision::Needs::kNothing) return decision;
    Retry retry = Retry::kUntried;
    if (decision.needs == Decision::Needs::kAlone) {
      seen.alone = retry = retry_of(prober.run_alone({c.call, c.data, c.expect}, way));
    } else {
      retry = retry_of(prober.run(c, way));
      // A large case has had only one call, and the run may have used all data patterns.
      if (retry == Retry::kPassed && prober.is_expensive(c) && !way.expects_hang)
        retry = retry_of(prober.show(c, way, false));
      seen.repeat = failure.repeat = retry;
    }
    if (retry == Retry::kUntried) return decision;
  }
}

bool GatedBackend::waives(const Case& c, const Phrases& phrases, const Failure& failure) const {
  const std::string mode = info.mode_name(failure.mode);
  const Observation seen{
      c, phrases, mode, failure.signature.verdict, failure.signature.symptom, Retry::kFailed, Retry::kFailed};
  return decide(seen, waivers).standing == Standing::kKnown;
}

bool GatedBackend::waives_hang(const Case& c, int mode) const {
  const Phrases phrases = phrases_of(info.capabilities, c);
  const std::string name = info.mode_name(mode), symptom = symptom_of({}, {.verdict = Verdict::kTimeout});
  // That a call hangs only after others is no reason to expect this one to.
  return std::ranges::any_of(waivers, [&](const Waiver& waiver) {
    return !waiver.flaky && !waiver.after_earlier_calls &&
           is_about(waiver, {c, phrases, name, Verdict::kTimeout, symptom});
  });
}

uint32_t GatedBackend::modes_named(const std::vector<std::string>& names) const {
  uint32_t modes = 0;
  for (const int mode : members_of(chosen_modes(info.modes, {})))
    modes |= names.empty() || std::ranges::count(names, info.mode_name(mode)) > 0 ? 1U << mode : 0;
  return modes;
}

Failure failure_of(const Case& c, const Outcome& outcome) {
  return {signature_of(c, outcome), outcome.mode, outcome.side, Retry::kUntried, outcome.translated};
}

}  // namespace slicecheck
