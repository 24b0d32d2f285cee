#include "harness/triage/triage.h"

#include <algorithm>

#include "harness/judge/answer.h"
#include "harness/triage/history.h"
#include "harness/triage/investigator.h"

namespace slicecheck {
namespace {

// Past this, a hit that meets no condition joins the first finding of its verdict, so a hopeless backend cannot stall a
// run.
constexpr int kMostInvestigations = 200;
// A witness may be a local minimum, so other hits of its cause are shrunk too.
constexpr int kMostAttempts = 4;
// Beside a stateful fault, so many hits are tried alone in each round, in case they have another cause.
constexpr int kMostRechecks = 400;
constexpr size_t kMostCounted = 50'000;

constexpr std::string_view kStrayElement = "not a copy of any input element";  // as Judge::trace() has it

bool shows_stray_access(const Outcome& outcome) {
  return outcome.verdict == Verdict::kCrash || outcome.verdict == Verdict::kOutOfBounds ||
         std::ranges::any_of(outcome.evidence, [](const auto& line) { return line.second.ends_with(kStrayElement); });
}

}  // namespace

bool Triage::Cause::fails_like(const Failure& failure, int mode) const {
  return kind == Kind::kByCondition && (modes >> mode & 1U) != 0 && std::ranges::count(failures, failure) > 0;
}

bool Triage::Cause::explains(const Failure& failure, int mode, const Features& features) const {
  const auto holds = [&](const Features& one) { return includes(features, one); };
  return fails_like(failure, mode) && (holds(condition) || std::ranges::any_of(side_doors, holds));
}

bool Triage::Cause::wants_witness(const Case& c) const {
  return attempts < kMostAttempts && (!finding.confirmed || 2 * size_of(c) <= size_of(finding.witness));
}

void Triage::add(Hit hit) {
  const Case& c = hit.filed.c;
  Failure failure = prober_.failure_of(c, hit.record.verdict, hit.record.symptom, hit.record.mode);
  const bool disputed = !agrees_with_reference(c);
  if (disputed) failure.waiver = nullptr;
  const Features features = features_of(prober_.info().capabilities, c);
  waiting_.push_back({std::move(hit), failure, features, disputed});
}

Triage::Cause* Triage::match(const Waiting& waiting) {
  if (waiting.disputed) return nullptr;
  for (Cause& cause : causes_) {
    const bool holds = waiting.failure.waiver != nullptr
                           ? cause.finding.waiver == waiting.failure.waiver
                           : cause.op == waiting.hit.record.op && waiting.hit.filed.c.earlier.empty() &&
                                 cause.explains(waiting.failure, waiting.hit.record.mode, waiting.features);
    if (holds) return &cause;
  }
  return nullptr;
}

std::vector<Features> Triage::conditions_but(const Cause* own, const Failure& failure, int mode) const {
  std::vector<Features> conditions;
  for (const Cause& cause : causes_) {
    if (&cause != own && cause.fails_like(failure, mode)) conditions.push_back(cause.condition);
  }
  return conditions;
}

// The probes share a worker. If what they arrive at does not fail in a fresh one, that worker's state has misled them,
// and each gets a fresh one.
Finding Triage::shrunk(const Waiting& waiting, const Outcome& outcome, const std::vector<Features>& avoided) {
  const FiledCase& filed = waiting.hit.filed;
  const Failure failure = prober_.failure_of(filed.c, outcome.verdict, outcome.symptom, outcome.mode);
  const uint32_t mode = 1U << outcome.mode;
  for (const bool always_fresh : {false, true}) {
    prober_.begin(outcome.side, always_fresh, mode);
    const Case witness = Investigator(prober_, scope_, failure, avoided).shrink(filed.c, filed.origin.empty());
    Outcome confirmed = failure.waiver != nullptr ? prober_.look_at(witness, mode) : prober_.confirm(witness, mode);
    if (confirmed.verdict == outcome.verdict)
      return {.witness = with_expect(witness),
              .outcome = std::move(confirmed),
              .confirmed = true,
              .waiver = failure.waiver};
    if (failure.waiver != nullptr) break;
  }
  return {.witness = with_expect(filed.c), .outcome = outcome, .confirmed = true, .waiver = failure.waiver};
}

Triage::Cause* Triage::investigate_alone(const Waiting& waiting, const Outcome& outcome) {
  const Failure failure = prober_.failure_of(waiting.hit.filed.c, outcome.verdict, outcome.symptom, outcome.mode);
  const std::vector<Features> avoided = conditions_but(nullptr, failure, outcome.mode);
  Cause cause{
      Cause::Kind::kByCondition, waiting.hit.record.op, {waiting.failure}, {}, shrunk(waiting, outcome, avoided)};
  if (failure != waiting.failure) cause.failures.push_back(failure);
  Outcome& shown = cause.finding.outcome;
  const Features own = features_of(prober_.info().capabilities, cause.finding.witness);
  shown.failed_modes = prober_.failing_modes(cause.finding.witness, shown);
  // Where a fault of other modes makes the witness fail in another way, that says nothing of this one.
  for (const Cause& other : causes_) {
    if (other.kind == Cause::Kind::kByCondition && other.op == cause.op && (other.modes >> shown.mode & 1U) == 0 &&
        includes(own, other.condition) && std::ranges::count(other.failures, shown.verdict, &Failure::verdict) == 0)
      shown.failed_modes &= ~other.modes;
  }
  cause.modes = shown.failed_modes;
  cause.strays = shows_stray_access(shown);
  cause.finding.waiver = waiting.failure.waiver;
  if (cause.finding.waiver != nullptr) {
    cause.kind = Cause::Kind::kKnown;
    return &causes_.emplace_back(std::move(cause));
  }
  prober_.begin(outcome.side, false, 1U << outcome.mode);
  const Features shared = own & waiting.features;
  Investigator investigator(prober_, scope_, failure, avoided);
  cause.condition = investigator.widen(cause.finding.witness, shared);
  const std::optional<Case> twin = investigator.avoided_twin(cause.finding.witness);
  const size_t causes_before = causes_.size();
  Cause* result = merge_causes(&causes_.emplace_back(std::move(cause)));
  if (!twin || result != &causes_.back() || causes_.size() <= causes_before) return result;

  const Features features = features_of(prober_.info().capabilities, *twin);
  const auto owner = std::ranges::find_if(causes_, [&](const Cause& other) {
    return other.op == result->op && other.explains(failure, outcome.mode, features);
  });
  if (owner == causes_.end() || &*owner == result) return result;
  owner->side_doors.push_back(result->condition);
  causes_.pop_back();
  return &*owner;
}

// Hits that do not fail alone have no features in common to speak of, so they are all one cause.
Triage::Cause* Triage::investigate_history(const Waiting& waiting) {
  const Hit& hit = waiting.hit;
  auto cause = std::ranges::find(causes_, Cause::Kind::kStateful, &Cause::kind);
  if (cause == causes_.end()) {
    const Outcome seen{.verdict = hit.record.verdict, .translated = hit.record.translated};
    cause = causes_.insert(cause, {Cause::Kind::kStateful, hit.record.op, {}, {}, {with_expect(hit.filed.c), seen}, 0});
    cause->finding.stateful = true;
  }
  if (!cause->wants_witness(hit.filed.c)) return &*cause;
  ++cause->attempts;

  prober_.begin(Side::kBack, true, kAllModes);
  const auto predecessors = [&](size_t count) { return lookback_(hit.index, count); };
  const std::optional<Case> sequence =
      hit.filed.c.earlier.empty() ? find_history(prober_, hit.filed.c, hit.record.verdict, predecessors) : hit.filed.c;
  if (!sequence) return &*cause;
  const bool explained = prober_.info().compiles && cause_behind(*sequence, false) != nullptr;
  const Case witness = explained ? *sequence : shrink_history(prober_, *sequence, hit.record.verdict);
  if (cause->finding.confirmed && size_of(witness) >= size_of(cause->finding.witness)) return &*cause;
  if (Outcome outcome = prober_.confirm(witness); is_finding(outcome.verdict)) {
    cause->finding.condition = {"the earlier calls come first"};
    cause->finding.witness = with_expect(witness);
    cause->finding.outcome = std::move(outcome);
    cause->finding.confirmed = true;
  }
  return &*cause;
}

Triage::Cause* Triage::investigate(const Waiting& waiting) {
  const Case& c = waiting.hit.filed.c;
  const bool known = waiting.failure.waiver != nullptr;
  const uint32_t mode = known || waiting.disputed ? kAllModes : 1U << waiting.hit.record.mode;
  prober_.begin(Side::kBack, false, mode);
  const auto stateful = std::ranges::find(causes_, Cause::Kind::kStateful, &Cause::kind);
  if (stateful != causes_.end() && !stateful->wants_witness(c) && !known && !waiting.disputed && c.earlier.empty()) {
    const std::optional<Outcome> again = rechecks_++ < kMostRechecks ? prober_.probe(c) : std::nullopt;
    if (!again || !is_finding(again->verdict)) return &*stateful;
  }
  if (investigations_++ >= kMostInvestigations || prober_.exhausted()) {
    for (Cause& cause : causes_) {
      if (cause.finding.outcome.verdict == waiting.failure.verdict && cause.finding.waiver == waiting.failure.waiver)
        return &cause;
    }
  }

  Outcome outcome =
      known ? prober_.look_at(c) : prober_.confirm(c, mode);  // a known fault is not worth loading libtorch again
  const bool confirmed = is_finding(outcome.verdict);
  if (waiting.disputed || (known && !confirmed)) {
    if (!confirmed) outcome = {.verdict = waiting.failure.verdict, .translated = outcome.translated};
    const Finding finding{with_expect(c), std::move(outcome), confirmed, waiting.disputed, waiting.failure.waiver};
    return &causes_.emplace_back(known ? Cause::Kind::kKnown : Cause::Kind::kDisputed, c.call.op,
                                 std::vector<Failure>{}, Features{}, finding);
  }
  if (confirmed && c.earlier.empty()) return investigate_alone(waiting, outcome);
  if (confirmed) {  // its file gives it earlier calls, which this fault may not need
    Waiting alone = waiting;
    alone.hit.filed.c.earlier.clear();
    if (outcome = prober_.confirm(alone.hit.filed.c, mode); is_finding(outcome.verdict))
      return investigate_alone(alone, outcome);
  }
  return investigate_history(waiting);
}

void Triage::improve_witness(const Waiting& waiting) {
  Cause& cause = *waiting.cause;
  Finding& finding = cause.finding;
  const int64_t size = size_of(finding.witness);
  const int most = size_of(waiting.hit.filed.c) < size ? 2 * kMostAttempts : size > 65536 ? 2 : kMostAttempts;
  if (cause.kind != Cause::Kind::kByCondition || size <= (prober_.info().compiles ? kSmallElements : 2) ||
      cause.attempts >= most || !waiting.hit.filed.origin.empty())
    return;
  ++cause.attempts;
  const uint32_t mode = 1U << waiting.hit.record.mode;
  prober_.begin(Side::kBack, false, mode);
  if (prober_.exhausted()) return;
  const Outcome outcome = prober_.look_at(waiting.hit.filed.c, mode);
  if (outcome.verdict != waiting.failure.verdict) return;
  Finding other = shrunk(waiting, outcome, conditions_but(&cause, waiting.failure, outcome.mode));
  // A witness outside the condition may have slid into another fault.
  const Features features = features_of(prober_.info().capabilities, other.witness);
  if (size_of(other.witness) >= size || !is_one_cause(cause, features, nullptr, true)) return;
  cause.condition &= features;
  cause.modes |= other.outcome.failed_modes = prober_.failing_modes(other.witness, other.outcome);
  finding.witness = std::move(other.witness);
  finding.outcome = std::move(other.outcome);
}

void Triage::settle(uint64_t cases, const Settled& settled) {
  if (waiting_.empty()) return;
  cases_ = cases;
  rechecks_ = 0;
  const auto match_all = [&] {
    for (Waiting& waiting : waiting_) {
      if (waiting.cause == nullptr) waiting.cause = match(waiting);
    }
  };
  // The smallest hit has the least way to shrink.
  std::ranges::stable_sort(waiting_, {}, [](const Waiting& waiting) { return size_of(waiting.hit.filed.c); });
  match_all();
  for (Waiting& waiting : waiting_) {
    if (waiting.cause != nullptr) {
      improve_witness(waiting);
      continue;
    }
    Cause* cause = absorb(waiting);
    if (cause == nullptr) cause = investigate(waiting);
    waiting.cause = cause;
    if (cause->kind != Cause::Kind::kStateful) match_all();
  }
  merge_causes(nullptr);

  std::ranges::stable_sort(waiting_, {}, [](const Waiting& waiting) { return waiting.hit.index; });
  for (const Waiting& waiting : waiting_) {
    waiting.cause->finding.count_in(waiting.hit.filed.origin, waiting.hit.ran_before);
    waiting.cause->finding.extent.add(waiting.features, waiting.hit.record.verdict, waiting.hit.record.mode);
    settled(waiting.hit, waiting.features, waiting.cause->finding);
    if (counting_) counted_.push_back({waiting.features, waiting.cause});
  }
  if (counting_) counted_cases_ = cases;
  counting_ = counted_.size() < kMostCounted;
  waiting_.clear();
}

std::vector<Finding> Triage::findings() {
  const Cause *aftermath = nullptr, *culprit = nullptr;
  if (const auto stateful = std::ranges::find(causes_, Cause::Kind::kStateful, &Cause::kind);
      stateful != causes_.end() && cases_ > 0) {
    const Finding& seen = stateful->finding;
    culprit = cause_behind(seen.witness, !seen.confirmed && seen.outcome.verdict == Verdict::kCrash);
    if (culprit != nullptr) aftermath = &*stateful;
  }
  std::vector<Finding> findings;
  for (Cause& cause : causes_) {
    if (cause.kind == Cause::Kind::kByCondition) {
      cause.finding.condition = population_.words(cause.op, cause.condition);
      cause.finding.features = cause.condition;
    }
    if (&cause == aftermath) continue;
    findings.push_back(cause.finding);
    if (&cause == culprit) findings.back().count += aftermath->finding.count;
  }
  return findings;
}

}  // namespace slicecheck
