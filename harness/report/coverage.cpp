#include "harness/report/coverage.h"

#include <algorithm>

#include "harness/model/dialects.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

template <class Test>
bool any_dialect(const DialectSet& dialects, Test test) {
  for (size_t i = 0; i < kDialectCount; ++i) {
    if (dialects[i] && test(static_cast<Dialect>(i))) return true;
  }
  return false;
}

}  // namespace

std::vector<CoverageGroup> coverage_of(const BackendResults& backend, const Scope& scope) {
  const Capabilities& takes = backend.info.capabilities;
  const Limits& limits = takes.limits;
  const Tally& tally = backend.tally;
  const auto in_scope = [&](Op op, const DialectSet& dialects) {
    return scope.op.value_or(op) == op ? dialects & scope.dialects : DialectSet();
  };
  const auto reaching = [&](Op op) {
    DialectSet dialects;
    for (size_t i = 0; i < kDialectCount; ++i)
      dialects[i] = has_op(static_cast<Dialect>(i), op) && takes.targets(op).any();
    return in_scope(op, dialects);
  };
  const DialectSet own_slices = in_scope(Op::kSlice, takes.native(Op::kSlice)), slices = reaching(Op::kSlice),
                   fills = reaching(Op::kFill);

  std::vector<CoverageGroup> groups;
  const auto add = [&](std::string_view name, uint64_t count, bool possible) {
    if (possible || count > 0) groups.back().counts.emplace_back(name, count);
  };
  groups.push_back({"rules"});
  for (size_t i = 0; i < listed_rules().size(); ++i) {
    const ListedRule& rule = listed_rules()[i];
    add(rule.label, tally.by_rule.at(i),
        limits.invalid && (in_scope(rule.op, takes.native(rule.op)) & rule.dialects).any());
  }
  groups.push_back({"masks"});
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    add(kMaskKeys[mask], tally.by_mask[mask], any_dialect(own_slices, [&](Dialect dialect) {
          return syntax_of(dialect).takes_index() || syntax_of(dialect).has_mask[mask];
        }));
  }
  groups.push_back({"dtypes"});
  for (size_t i = 0; i < kDtypeCount; ++i) {
    const auto has_it = [&](Dialect dialect) { return has_dtype(dialect, static_cast<Dtype>(i)); };
    const auto gets_it = [&](Op op) {
      return any_dialect(reaching(op), has_it) && any_dialect(takes.native(op) | takes.targets(op), has_it);
    };
    add(reference::kDtypeNames[i], tally.by_dtype[i].ran(),
        scope.dtypes[i] && takes.dtypes[i] && (gets_it(Op::kSlice) || gets_it(Op::kFill)));
  }
  groups.push_back({"sizes"});
  constexpr std::array<int64_t, kSizeTiers.size()> kLeastElements{0, 17, 257, 65536};  // in the widest dtype
  for (size_t tier = 0; tier < kSizeTiers.size(); ++tier)
    add(kSizeTiers[tier], tally.by_size[tier], limits.max_elements >= kLeastElements[tier]);

  groups.push_back({"features"});
  const auto backward = [](Dialect dialect) { return grammar_of(dialect).backward; };
  const std::array<bool, kTraitNames.size()> possible{
      limits.negative_steps && any_dialect(slices, backward) &&
          any_dialect(takes.native(Op::kSlice) | takes.targets(Op::kSlice), backward),
      slices.any() && limits.max_step > 1,
      own_slices.any(),
      own_slices.any(),
      limits.empty,
      limits.max_rank > 5,
      limits.views,
      limits.views && limits.negative_strides,
      fills.any()};
  for (size_t trait = 0; trait < kTraitNames.size(); ++trait)
    add(kTraitNames[trait], tally.by_trait[trait], possible[trait]);
  return groups;
}

}  // namespace slicecheck
