#include "harness/campaign/pins.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/base/text.h"
#include "harness/casefile/case_json.h"
#include "harness/casefile/fingerprint.h"
#include "harness/execute/answer.h"
#include "harness/worker/interrupt.h"

namespace slicecheck {
namespace {

// A case that was pinned as passing has done so in at least half of its tries.
constexpr int kTriesUnderFlakyWaiver = 100, kTriesToPin = 4;

bool is_right(Verdict verdict) { return verdict == Verdict::kPass || verdict == Verdict::kUnspecified; }

// A flaky call would hardly ever pass with all data patterns.
CallOptions options_of_pin(int mode, bool hangs, bool flaky) {
  return {.mode = mode, .one_call = flaky, .expects_hang = hangs};
}

Pin pin_of(const Case& c, std::string mode, const Outcome& outcome) {
  const uint64_t answer = outcome.wrong_shape ? fingerprint(fmt::to_string(*outcome.wrong_shape)) : outcome.digest;
  const bool has_answer = outcome.verdict == Verdict::kMismatch && answer != 0;
  return {c, std::move(mode), outcome.verdict, signature_of(c, outcome).symptom,
          has_answer ? fmt::format("{:08x}", answer >> 32U) : ""};
}

bool matches(const Pin& pin, const Pin& now) {
  return pin.verdict == now.verdict && pin.symptom == now.symptom && (pin.answer.empty() || pin.answer == now.answer);
}

std::string change_text(const std::string& owner, const Pin& pin, const Pin& now) {
  if (is_right(pin.verdict)) return fmt::format("by {}, and passed then", owner);
  if (pin.verdict == now.verdict && pin.symptom == now.symptom)
    return fmt::format("by {}, and had another wrong answer then", owner);
  return fmt::format("by {}, and had another outcome then: {}, {}", owner, name(pin.verdict), pin.symptom);
}

class PinCheck {
 public:
  explicit PinCheck(GatedBackend& subject) : subject_(subject) {}

  PinTrial trial;

  // A witness that passes shows nothing if it is flaky, or if --mode has left out a mode in which it failed.
  bool has_lapsed(const Waiver& waiver) {
    const uint32_t modes = subject_.modes_named(waiver.modes);
    if ((modes & ~subject_.modes()) != 0 || (waiver.flaky && waiver.witness.earlier.empty())) return false;
    const Case& c = waiver.witness;
    const Phrases phrases = phrases_of(subject_.info.capabilities, c);
    std::vector<Outcome> outcomes;
    for (const int mode : members_of(modes)) {
      const CallOptions way{.mode = mode, .expects_hang = (waiver.verdicts >> ordinal(Verdict::kTimeout) & 1U) != 0};
      const auto stands = [&](const Outcome& outcome) {
        const std::string symptom = signature_of(c, outcome).symptom, name = subject_.info.mode_name(mode);
        return outcome.verdict == Verdict::kNotJudged ||
               has_signature(waiver, {c, phrases, name, outcome.verdict, symptom});
      };
      if (stands(subject_.prober.run(c, way)) || stands(outcomes.emplace_back(subject_.prober.show(c, way))))
        return false;
      // A call that meets the guard on one side may have another symptom on the other.
      for (const GuardSide side : {GuardSide::kBack, GuardSide::kFront}) {
        if (is_finding(outcomes.back().verdict) && stands(subject_.prober.run(c, {mode, side, true, way.expects_hang})))
          return false;
      }
    }
    lapsed_.emplace_back(&waiver, std::move(outcomes));
    trial.lapsed.push_back(waiver.id);
    return true;
  }

  // A fault is fixed if its witness passes, or shows only another known one.
  void judge_lapsed() {
    for (const auto& [waiver, outcomes] : lapsed_) {
      const size_t failures = trial.new_failures.size();
      bool ran = false;
      for (const Outcome& outcome : outcomes) {
        ran |= outcome.verdict != Verdict::kUnsupported;
        if (is_finding(outcome.verdict)) gate(waiver->witness, outcome);
      }
      if (!ran) not_run_.push_back(waiver->witness);
      if (ran && failures == trial.new_failures.size()) trial.fixed.push_back({waiver->label(), waiver->witness});
    }
  }

  void check(const Pin& pin, const std::string& owner, bool flaky) {
    const uint32_t named = subject_.modes_named(pin.mode.empty() ? std::vector<std::string>() : std::vector{pin.mode});
    if (named == 0) return not_run_.push_back(pin.c);
    if ((named & subject_.modes()) == 0 || interrupt_count() > 0) return;
    const CallOptions way =
        options_of_pin(members_of(named & subject_.modes()).front(), pin.verdict == Verdict::kTimeout, flaky);
    Outcome outcome;
    Pin now;
    for (int tries = 0; tries < (flaky ? kTriesUnderFlakyWaiver : 2); ++tries) {
      if (tries == 1) subject_.prober.restart();
      outcome = subject_.prober.run(pin.c, way);
      now = pin_of(pin.c, pin.mode, outcome);
      if (outcome.verdict == Verdict::kUnsupported) return not_run_.push_back(pin.c);
      if (outcome.verdict == Verdict::kNotJudged) return static_cast<void>(++not_judged_);
      if (is_right(outcome.verdict) || matches(pin, now)) return;
      const Waiver* waiver = gate(pin.c, outcome);
      if (waiver == nullptr) return;
      flaky |= waiver->flaky;
    }
    note_change(pin.c, change_text(owner, pin, now), outcome, way);
  }

  void add_shortfalls() {
    const std::string& name = subject_.spec.name;
    if (!not_run_.empty()) {
      trial.shortfalls.push_back(fmt::format("{} no longer runs {} that its baseline pins, such as {}", name,
                                             cases_text(not_run_.size()),
                                             describe(*std::ranges::min_element(not_run_, is_better_witness))));
    }
    if (not_judged_ > 0)
      trial.shortfalls.push_back(
          fmt::format("{} of the baseline could not be judged on {}", cases_text(not_judged_), name));
  }

 private:
  const Waiver* gate(const Case& c, const Outcome& outcome) {
    Hit hit{{c}, failure_of(c, outcome), phrases_of(subject_.info.capabilities, c), 0, 0, false};
    const Decision decision = subject_.gate(c, hit.phrases, hit.failure);
    if (decision.standing == Standing::kNew) trial.new_failures.push_back(std::move(hit));
    if (decision.standing == Standing::kNotJudged) ++not_judged_;
    return decision.waiver;
  }

  void note_change(const Case& c, std::string text, const Outcome& outcome, const CallOptions& way) {
    Finding finding{.signature = signature_of(c, outcome),
                    .witness = with_expect(c),
                    .outcome = outcome,
                    .recurrence = Recurrence::kAlways,
                    .phrases = phrases_of(subject_.info.capabilities, c),
                    .pinned = std::move(text),
                    .count = 1};
    if (outcome.evidence.empty()) finding.outcome.evidence = subject_.prober.show(c, way, false).evidence;
    const auto same =
        std::ranges::find_if(trial.changed, [&](const Finding& other) { return same_fault(other, finding); });
    if (same == trial.changed.end()) return trial.changed.push_back(std::move(finding));
    same->take_in(std::move(finding));
  }

  GatedBackend& subject_;
  std::vector<std::pair<const Waiver*, std::vector<Outcome>>> lapsed_;
  std::vector<Case> not_run_;
  uint64_t not_judged_ = 0;
};

}  // namespace

PinTrial try_pins(GatedBackend& subject, const Baseline& baseline, const Scope& scope) {
  PinCheck check(subject);
  for (const Waiver& waiver : baseline.waivers) {
    if (subject.answers_to(waiver.backend) && !check.has_lapsed(waiver)) subject.waivers.push_back(waiver);
  }
  check.judge_lapsed();
  for (const Waiver& waiver : subject.waivers) {
    for (const Pin& pin : waiver.pins) check.check(pin, "the waiver " + waiver.id, waiver.flaky);
  }
  for (const Support& support : baseline.support) {
    for (const Pin& pin : support.pins) {
      if (subject.answers_to(support.backend) && scope.holds(pin.c.call)) check.check(pin, "the baseline", false);
    }
  }
  check.add_shortfalls();
  subject.prober.restart();
  return std::move(check.trial);
}

std::vector<Tried> most_varied(std::vector<const Tried*> candidates, size_t count) {
  std::vector<Tried> chosen;
  Phrases seen;
  while (chosen.size() < count && !candidates.empty()) {
    // A case is unusual in the features that it has, and not in those that it lacks.
    const auto novelty = [&](const Tried* tried) { return only_features(certain(tried->phrases) & ~seen).bits.count(); };
    const auto best = std::ranges::max_element(candidates, {}, novelty);
    if (novelty(*best) == 0) seen = {};
    seen |= certain((*best)->phrases);
    chosen.push_back(**best);
    candidates.erase(best);
  }
  return chosen;
}

std::optional<Pin> Pinner::pin(const Case& c, int mode, bool may_hang) {
  const Phrases phrases = phrases_of(subject_.info.capabilities, c);
  const std::string name = subject_.info.mode_name(mode);
  const bool flaky = std::ranges::any_of(subject_.waivers, [&](const Waiver& waiver) {
    return waiver.flaky && waiver.test == nullptr && waiver.witness.call.op == c.call.op &&
           !waiver.is_for_witness_only() && meets(phrases, waiver.condition);
  });
  const CallOptions way = options_of_pin(mode, may_hang, flaky);
  std::vector<Pin> failed, passed;
  for (int tries = 0; tries < (flaky ? kTriesToPin : 2); ++tries) {
    // Wrong elements may be what the memory held, which is not the same in a used process and a fresh one.
    if (tries == 1 && !failed.empty() && !failed.front().answer.empty()) second_.restart();
    const Outcome outcome = (tries % 2 == 0 ? subject_.prober : second_).run(c, way);
    if (!is_right(outcome.verdict) && !is_finding(outcome.verdict)) return std::nullopt;
    (is_right(outcome.verdict) ? passed : failed).push_back(pin_of({c.call, c.data, c.expect}, name, outcome));
  }
  if (!flaky && !failed.empty() && !passed.empty()) return std::nullopt;
  if (passed.size() >= failed.size()) return passed.front();
  Pin pin = failed.front();
  for (const Pin& other : failed) {
    if (other.verdict != pin.verdict || other.symptom != pin.symptom) return std::nullopt;
    if (other.answer != pin.answer || flaky) pin.answer.clear();
  }
  const Failure failure{{c.call.op, pin.verdict, pin.symptom}, static_cast<uint8_t>(mode)};
  return subject_.waives(c, phrases, failure) ? std::optional(std::move(pin)) : std::nullopt;
}

std::vector<Pin> Pinner::pin_again(const std::vector<Pin>& pins) {
  std::vector<Pin> kept;
  for (const Pin& old : pins) {
    const uint32_t named = subject_.modes_named(old.mode.empty() ? std::vector<std::string>() : std::vector{old.mode});
    if (named == 0) continue;
    const uint32_t modes = named & subject_.modes();
    if (const std::optional<Pin> now =
            modes == 0 ? old : pin(old.c, members_of(modes).front(), old.verdict == Verdict::kTimeout))
      kept.push_back(matches(old, *now) ? old : *now);
  }
  return kept;
}

}  // namespace slicecheck
