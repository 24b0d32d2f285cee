#include "harness/triage/investigator.h"

#include <rapidcheck.h>
#include <rapidcheck/shrinkable/Operations.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "harness/cases/json.h"
#include "harness/generate/property.h"
#include "harness/generate/sibling.h"
#include "harness/generate/translate.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {

bool Investigator::is_avoided(const Case& c) const {
  if (avoided_.empty()) return false;
  const Features features = features_of(prober_.info().capabilities, c);
  return std::ranges::any_of(avoided_, [&](const Features& condition) { return includes(features, condition); });
}

// Each step offers many of the same small cases again, so those that have passed are remembered.
Case Investigator::descend(Case c) {
  std::unordered_set<std::string> passed;
  const auto tree = rc::shrinkable::shrinkRecur(std::move(c), shrinks_of);
  return rc::shrinkable::findLocalMin(tree,
                                      [&](const Case& candidate) {
                                        return !prober_.exhausted() && passed.insert(case_text(candidate)).second &&
                                               fails(candidate);
                                      })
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
  c.expect.reset();
  if (!any_kind) return descend(std::move(c));
  c = descend(in_plainest_kind(std::move(c)));
  if (Case plainer = in_plainest_kind(c); plainer != c) c = descend(std::move(plainer));
  return prober_.info().compiles && size_of(c) <= kSmallElements ? c : in_widest_dtype(std::move(c));
}

std::optional<Case> Investigator::avoided_twin(const Case& witness) {
  const auto positions_of = [](const Call& call) {
    const Ruling ruling = reference::resolve(call);
    const reference::Layout input = input_layout(call);
    Ints positions;
    if (ruling.valid())
      for_each_position(call.op == Op::kFill ? input : selected_layout(input, ruling.selection),
                        [&](int64_t at) { positions.push_back(at); });
    return positions;
  };
  const Ints positions = positions_of(witness.call);
  if (avoided_.empty() || positions.size() < 2) return std::nullopt;
  for (Case& other : smaller(witness)) {
    if (size_of(other) == size_of(witness) && other.call.fill == witness.call.fill && is_avoided(other) &&
        positions_of(other.call) == positions && prober_.fails(other, failure_))
      return std::move(other);
  }
  return std::nullopt;
}

std::vector<Case> Investigator::variants_of(const Case& witness) const {
  using enum Dtype;
  constexpr std::array kOneOfEachKind{kBool, kUint8, kInt16, kInt32, kInt64, kFloat16, kFloat32, kComplex64};
  const bool frugal = prober_.info().compiles;
  const size_t neighbours = size_of(witness) > 4096 ? 20 : frugal ? 30 : 120;
  std::vector<Case> variants;
  for (size_t dtype = 0; dtype < kDtypeCount; ++dtype) {
    if (frugal && std::ranges::count(kOneOfEachKind, static_cast<Dtype>(dtype)) == 0) continue;
    if (std::optional<Case> other = in_dtype(witness, dtype)) variants.push_back(*std::move(other));
  }
  for (size_t dialect = 0; dialect < kDialectCount; ++dialect) {
    if (std::optional<Case> other = in_dialect(witness, dialect)) variants.push_back(*std::move(other));
  }
  for (size_t i = 0; i < neighbours; ++i) {
    Rng rng(0, i);
    Case other{.call = witness.call, .data = {.seed = witness.data.seed}};
    for (size_t changes = 0; changes <= i % 3; ++changes)
      other = draw_sibling(rng, std::move(other), {witness.call.dtype});
    if (reference::buffer_elements(input_layout(other.call)) <= 8 * size_of(witness) + 4096)
      variants.push_back(std::move(other));
  }
  return variants;
}

// Variants are grouped by the features that they lack. Where most of a group still fail, those are not needed. One that
// fails by chance, through another fault, is outvoted.
Features Investigator::widen(const Case& witness, Features condition) {
  std::vector<std::pair<Features, bool>> trials;
  for (const Case& variant : variants_of(witness)) {
    const Features features = features_of(prober_.info().capabilities, variant);
    if (includes(features, condition) || is_avoided(variant)) continue;
    if (const std::optional<Outcome> outcome = prober_.probe(variant))
      trials.emplace_back(features, outcome->verdict == failure_.verdict);
  }
  for (Features before; std::exchange(before, condition) != condition;) {
    std::unordered_map<Features, int> votes;
    for (const auto& [features, failed] : trials) votes[before & ~features] += failed ? 1 : -1;
    for (const auto& [lacking, vote] : votes) {
      if (vote > 0) condition &= ~lacking;
    }
  }
  return condition;
}

}  // namespace slicecheck
