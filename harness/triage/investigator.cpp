#include "harness/triage/investigator.h"

#include <rapidcheck.h>
#include <rapidcheck/shrinkable/Operations.h>

#include <algorithm>
#include <array>

#include "harness/casefile/case_json.h"
#include "harness/generate/outline.h"
#include "harness/generate/property.h"
#include "harness/generate/translate.h"
#include "harness/generate/variation.h"
#include "harness/model/sparse.h"
#include "reference/fill/number.h"

namespace slicecheck {

std::vector<Dtype> dtypes_to_try(const Scope& scope, const Capabilities& backend, Dtype own) {
  const std::vector<Dtype> dtypes = dtypes_in(scope.dtypes & backend.dtypes);
  return dtypes.empty() ? std::vector{own} : dtypes;
}

bool Investigator::fails(const Case& c) {
  const auto [tried, is_new] = tried_.try_emplace(case_text(c), false);
  if (!is_new) return tried->second;
  const Phrases phrases = phrases_of(prober_.info().capabilities, c);
  if (!could_show(signature_.verdict, phrases) || avoided_(c, phrases)) return false;
  const Outcome outcome = prober_.probe(c, way_);
  const bool failed = signature_of(c, outcome) == signature_;
  // Another failure may have come first and hidden this one, unless the call got further.
  const bool has_output = outcome.verdict == Verdict::kMismatch || outcome.verdict == Verdict::kAcceptedInvalid;
  const bool got_further =
      has_output && signature_.verdict >= Verdict::kRejectedValid && signature_.verdict != Verdict::kOutOfBounds;
  if (failed || got_further || outcome.verdict == Verdict::kPass) samples_.push_back({phrases, failed});
  return tried->second = failed;
}

Case Investigator::descend(Case c) {
  const auto tree = rc::shrinkable::shrinkRecur(std::move(c), shrinks_of);
  return rc::shrinkable::findLocalMin(tree, [&](const Case& other) { return !prober_.is_exhausted() && fails(other); })
      .first;
}

std::optional<Case> Investigator::in_dialect(const Case& c, size_t dialect) const {
  const Ruling ruling = reference::resolve(c.call);
  if (!scope_.dialects[dialect] || !ruling.valid()) return std::nullopt;
  std::optional<Call> call = translate(c.call, ruling, static_cast<Dialect>(dialect));
  if (!call || adds_dispute(ruling, reference::resolve(*call))) return std::nullopt;
  return Case{.call = *std::move(call), .data = c.data};
}

std::optional<Case> Investigator::in_dtype(const Case& c, size_t dtype) const {
  Case other{.call = c.call, .data = c.data.seeded()};
  other.call.dtype = static_cast<Dtype>(dtype);
  if (reference::FillArgs& fill = other.call.fill; has_scalar(c.call.op) && !prober_.info().capabilities.limits.conversions)
    fill = {other.call.dtype, hold(other.call.dtype, decode(fill.value_dtype, fill.value)).value_or(encode(other.call.dtype, {1})), fill.value_shape};
  if (!scope_.dtypes[dtype] || !has_sizes_in_limits(other) || work_bytes(other.call) > kMaxTensorBytes / 16)
    return std::nullopt;
  const Ruling before = reference::resolve(c.call), after = reference::resolve(other.call);
  const bool same_rule = before.validity == after.validity && (before.valid() || before.rule.label == after.rule.label);
  if (!same_rule && !(after.valid() && !has_dtype(c.call.dialect, c.call.dtype))) return std::nullopt;
  return adds_dispute(before, after) ? std::nullopt : std::optional(std::move(other));
}

// The plainest dialect is the backend's first own one, and the plainest dtype float32.
Case Investigator::in_plainest_kind(Case c) {
  const DialectSet& own = prober_.info().capabilities.native(c.call.op);
  for (size_t dialect = 0; dialect < kDialectCount; ++dialect) {
    if (own.any() && !own[dialect]) continue;
    if (dialect == ordinal(c.call.dialect)) break;
    if (std::optional<Case> other = in_dialect(c, dialect); other && fails(*other)) {
      c = *std::move(other);
      break;
    }
  }
  std::optional<Case> other = in_dtype(c, ordinal(Dtype::kFloat32));
  if (other && fails(*other)) return *std::move(other);
  const bool may_widen = width_bytes(c.call.dtype) < 4 && size_of(c) > 4096 && scope_.dtypes[ordinal(Dtype::kFloat32)];
  const std::optional<Outline> outline = may_widen ? outline_of(c) : std::nullopt;
  other = outline ? with_dtype(*outline, Dtype::kFloat32).build() : std::nullopt;  // with the same bytes
  return other && fails(*other) ? *std::move(other) : c;
}

// A threshold in bytes is reached with fewer elements if they are wider.
Case Investigator::in_widest_dtype(Case c) {
  using enum Dtype;
  for (const Dtype dtype : {kComplex128, kFloat64, kInt64, kFloat32, kFloat16}) {
    if (size_of(c) <= 2 || width_bytes(dtype) <= width_bytes(c.call.dtype)) break;
    const std::optional<Case> other = in_dtype(c, ordinal(dtype));
    if (!other || !fails(*other)) continue;
    Case shrunk = descend(*other);
    return size_of(shrunk) < size_of(c) ? shrunk : c;
  }
  return c;
}

Case Investigator::shrink(Case c, bool any_kind) {
  prober_.begin_search(kShrinkBudget);
  c.expect.reset();
  fails(c);
  if (!any_kind) return descend(std::move(c));
  c = descend(in_plainest_kind(std::move(c)));
  if (Case plainer = in_plainest_kind(c); plainer != c) c = descend(std::move(plainer));
  return prober_.info().compiles && size_of(c) <= kSmallElements ? c : in_widest_dtype(std::move(c));
}

// Shrinking has tried the smaller ones, which lack what the fault needs. These have more, and show what it does not.
void Investigator::try_neighbours(const Case& witness) {
  prober_.begin_search(kShrinkBudget / 3);
  const std::vector<Dtype> dtypes = dtypes_to_try(scope_, prober_.info().capabilities, witness.call.dtype);
  const int64_t most_elements = 8 * std::max(size_of(witness), largest_elements(witness.call)) + 4096;
  const int64_t own_bytes = work_bytes(witness.call), most_bytes = own_bytes + own_bytes / 2 + kMaxSmallBytes;
  const auto try_one = [&](const std::optional<Case>& c) {
    return c && std::max(size_of(*c), largest_elements(c->call)) <= most_elements && work_bytes(c->call) <= most_bytes &&
           fails(*c);
  };
  for (size_t dialect = 0; dialect < kDialectCount; ++dialect) try_one(in_dialect(witness, dialect));
  for (const Dtype dtype : dtypes) try_one(in_dtype(witness, ordinal(dtype)));
  std::vector<Case> failing{witness};
  Rng rng(0, 0);
  for (int draws = prober_.info().compiles ? 60 : 400; draws > 0 && !prober_.is_exhausted(); --draws) {
    Case c = draw_neighbour(rng, rng.percent(50) ? witness : rng.from(failing), dtypes);
    if (try_one(c)) failing.push_back(std::move(c));
  }
}

}  // namespace slicecheck
