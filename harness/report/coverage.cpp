#include "harness/report/coverage.h"

#include <algorithm>

#include "harness/generate/generator.h"
#include "harness/model/dialects.h"

namespace slicecheck {

std::vector<std::string> CoverageGroup::missed() const {
  std::vector<std::string> names;
  for (const auto& [what, count] : counts) {
    if (count == 0) names.emplace_back(what);
  }
  return names;
}

CoverageGroup paths_of(const BackendResults& backend) {
  CoverageGroup group{"paths"};
  for (const std::string& path : backend.info.paths)
    group.counts.emplace_back(path, backend.tally.by_path.at(group.counts.size()));
  return group;
}

std::vector<std::string> missed_code(const BackendResults& backend, size_t most) {
  std::vector<std::string> places = backend.search.never_reached;
  if (const size_t count = places.size(); count > most) {
    places.resize(most);
    places.push_back("and " + std::to_string(count - most) + " more");
  }
  return places;
}

std::vector<CoverageGroup> coverage_of(const BackendResults& backend, const Scope& scope) {
  const Capabilities& takes = backend.info.capabilities;
  const Limits& limits = takes.limits;
  const Tally& tally = backend.tally;
  // Whether the test holds for an op and dialect of the scope that reach the backend: as they are, or at all.
  const auto any_own = [&](auto test, bool translated_too = false) {
    return std::ranges::any_of(all_ops(), [&](Op op) {
      const DialectSet reaching = translated_too && takes.targets(op).any() ? ~DialectSet() : takes.native(op);
      return scope.holds(op) &&
             std::ranges::any_of(dialects_in(reaching & scope.dialects & dialects_with(op)), std::bind_front(test, op));
    });
  };
  // The same, where it must also hold in a dialect that the backend gets.
  const auto any_case = [&](auto test) {
    return any_own(
        [&](Op op, Dialect dialect) {
          return test(op, dialect) &&
                 std::ranges::any_of(dialects_in(takes.native(op) | takes.targets(op)), std::bind_front(test, op));
        },
        true);
  };

  std::vector<CoverageGroup> groups;
  const auto add = [&](std::string_view name, uint64_t count, bool possible) {
    if (possible || count > 0) groups.back().counts.emplace_back(name, count);
  };
  groups.push_back({"rules"});
  for (size_t i = 0; const std::string_view label : reference::rule_labels()) {
    add(label, tally.by_rule.at(i++), limits.invalid && label != kUndrawnRule && any_own([&](Op op, Dialect dialect) {
                                        return std::ranges::count(row_of(op).semantics(dialect)->labels, label) > 0;
                                      }));
  }
  groups.push_back({"masks"});
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    add(kMaskKeys[mask], tally.by_mask[mask], any_own([&](Op op, Dialect dialect) {
          return !has_scalar(op) && (syntax_of(dialect).takes_index() || syntax_of(dialect).has_mask[mask]);
        }));
  }
  groups.push_back({"dtypes"});
  for (const Dtype dtype : dtypes_in()) {
    add(name(dtype), tally.by_dtype[ordinal(dtype)].ran(),
        (scope.dtypes & takes.dtypes)[ordinal(dtype)] &&
            any_case([&](Op, Dialect dialect) { return has_dtype(dialect, dtype); }));
  }
  groups.push_back({"sizes"});
  constexpr std::array<int64_t, kSizeTiers.size()> kLeastElements{0, 17, 257, 65536};  // in the widest dtype
  for (size_t tier = 0; tier < kSizeTiers.size(); ++tier)
    add(kSizeTiers[tier], tally.by_size[tier], limits.max_elements >= kLeastElements[tier]);

  groups.push_back({"features"});
  const auto slices = [](Op op, Dialect) { return !has_scalar(op); };
  const std::array<bool, kTraitNames.size()> possible{limits.negative_steps && any_case([](Op op, Dialect dialect) {
                                                        return !has_scalar(op) && grammar_of(dialect).backward;
                                                      }),
                                                      any_case(slices) && limits.max_step > 1,
                                                      any_own(slices),
                                                      any_own(slices),
                                                      limits.empty,
                                                      limits.max_rank > 5,
                                                      limits.views,
                                                      limits.views && limits.negative_strides,
                                                      any_case([](Op op, Dialect) { return has_scalar(op); }),
 false,  // too rare to be missed
 limits.huge && limits.max_elements > int64_t{1} << 32 &&
 any_case([&](Op op, Dialect) { return has_input(op) && !has_steps(op) && (limits.views || has_slice(op)); })};
  for (size_t trait = 0; trait < kTraitNames.size(); ++trait)
    add(kTraitNames[trait], tally.by_trait[trait], possible[trait]);
  return groups;
}

}  // namespace slicecheck
