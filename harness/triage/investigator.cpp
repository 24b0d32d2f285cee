#include "harness/triage/investigator.h"

#include <rapidcheck.h>
#include <rapidcheck/shrinkable/Operations.h>

#include "harness/generate/property.h"
#include "harness/generate/translate.h"
#include "harness/judge/answer.h"
#include "harness/run/interrupt.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

// The unit is a probe of a small case.
constexpr int64_t kBudget = 100'000, kRestartCost = 200, kTimeoutCost = 10'000, kElementsPerUnit = 1024;

}  // namespace

Outcome Investigator::confirm(const Case& c) {
  if (waiver_ == nullptr) worker_.stop();  // a known fault is not worth loading libtorch again
  return look_at(c);
}

std::optional<bool> Investigator::fails(const Case& c) {
  if (budget_ <= 0 || interrupt_count() > 1) return std::nullopt;
  // Waiting out each hang in full would take minutes. The final case is confirmed with the whole timeout.
  const Outcome outcome = worker_.examine(c, spec_.timeout_seconds / (verdict_ == Verdict::kTimeout ? 10 : 1));
  budget_ -= 1 + reference::element_count(c.call.shape) / kElementsPerUnit;
  if (outcome.verdict >= Verdict::kOutOfBounds && !outcome.self_reported)
    budget_ -= outcome.verdict == Verdict::kTimeout ? kTimeoutCost : kRestartCost;
  if (outcome.verdict == Verdict::kUnsupported) return std::nullopt;
  // A new fault must not shrink into a known one, nor the other way.
  return outcome.verdict == verdict_ && waiver_of(c.call, reference::resolve(c.call), verdict_) == waiver_;
}

Case Investigator::shrink(Case c) {
  const auto tree = rc::shrinkable::shrinkRecur(std::move(c), shrinks_of);
  return rc::shrinkable::findLocalMin(tree, [&](const Case& candidate) { return fails(candidate).value_or(false); })
      .first;
}

std::optional<Case> Investigator::in_dialect(const Case& c, size_t dialect) const {
  const Ruling ruling = reference::resolve(c.call);
  if (!scope_.dialects[dialect] || !ruling.valid()) return std::nullopt;
  std::optional<Call> call = translate(c.call, ruling, static_cast<Dialect>(dialect));
  if (!call) return std::nullopt;
  return Case{.call = *std::move(call), .data = c.data};
}

std::optional<Case> Investigator::in_dtype(const Case& c, size_t dtype) const {
  Case other{.call = c.call, .data = {.seed = c.data.seed}};
  other.call.dtype = static_cast<Dtype>(dtype);
  const int64_t elements = std::max(reference::element_count(c.call.shape), buffer_elements(input_layout(c.call)));
  if (!scope_.dtypes[dtype] || elements * width_bytes(other.call.dtype) > kMaxTensorBytes / 16) return std::nullopt;
  const Ruling before = reference::resolve(c.call), after = reference::resolve(other.call);
  const bool same_rule = before.validity == after.validity && (before.valid() || before.rule.label == after.rule.label);
  if (!same_rule && !(after.valid() && !has_dtype(c.call.dialect, c.call.dtype))) return std::nullopt;
  return other;
}

// The simplest dialect is the backend's first own one, and the simplest dtype float32.
Case Investigator::simplest_variant(Case c) {
  const DialectSet& own = info_.dialects(c.call.op);
  for (size_t dialect = 0; dialect < kDialectCount; ++dialect) {
    if (own.any() && !own[dialect]) continue;
    if (dialect == ordinal(c.call.dialect)) break;
    if (std::optional<Case> other = in_dialect(c, dialect); other && fails(*other) == true) {
      c = *std::move(other);
      break;
    }
  }
  std::optional<Case> other = in_dtype(c, ordinal(Dtype::kFloat32));
  return other && fails(*other) == true ? *std::move(other) : c;
}

// A variant that cannot be tried counts as failing, unless all that were tried pass.
template <class Set, class Variant>
Set Investigator::spread(size_t own, Variant variant) {
  Set failing, passing;
  for (size_t i = 0; i < failing.size(); ++i) {
    const std::optional<Case> other = i == own ? std::nullopt : variant(i);
    if (const std::optional<bool> result = other ? fails(*other) : std::nullopt) (*result ? failing : passing).set(i);
  }
  return failing.none() && passing.any() ? Set().set(own) : ~passing;
}

Investigation Investigator::investigate(const FiledCase& hit, Verdict seen) {
  const Ruling ruling = reference::resolve(hit.c.call);
  waiver_ = waiver_of(hit.c.call, ruling, seen);
  Investigation result{
      {.witness = with_expect(hit.c), .outcome = confirm(hit.c), .against_reference = !agrees_with_reference(hit.c)}};
  Finding& finding = result.finding;
  finding.confirmed = is_finding(finding.outcome.verdict);
  if (!finding.confirmed) finding.outcome = {.verdict = seen, .translated = finding.outcome.translated};
  verdict_ = finding.outcome.verdict;
  if (!finding.against_reference) finding.waiver = waiver_of(hit.c.call, ruling, verdict_);
  waiver_ = finding.waiver;
  if (!finding.confirmed || finding.against_reference) return result;

  budget_ = kBudget;
  Case c = hit.c;
  c.expect.reset();
  c = shrink(hit.origin.empty() ? simplest_variant(std::move(c)) : std::move(c));
  if (hit.origin.empty()) c = shrink(simplest_variant(std::move(c)));
  if (Outcome outcome = confirm(c); outcome.verdict == verdict_) {
    finding.witness = with_expect(c);
    finding.outcome = std::move(outcome);
    if (waiver_ != nullptr || (verdict_ == Verdict::kTimeout && !finding.outcome.self_reported)) return result;
    budget_ = kBudget;
    result.dialects =
        spread<DialectSet>(ordinal(c.call.dialect), [&](size_t dialect) { return in_dialect(c, dialect); });
    result.dtypes = spread<DtypeSet>(ordinal(c.call.dtype), [&](size_t dtype) { return in_dtype(c, dtype); });
  }
  return result;
}

}  // namespace slicecheck
