#include "reference/reference.h"

#include <algorithm>
#include <set>

#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

bool indices_fit_int32(const SliceArgs& args) {
  const auto fit = [](const Ints& list) { return std::ranges::all_of(list, fits_int32); };
  return fit(args.begin) && fit(args.end) && (!args.strides || fit(*args.strides)) && (!args.axes || fit(*args.axes));
}

}  // namespace

Ruling resolve(const Call& call, Trace trace) {
  if (!has_dtype(call.dialect, call.dtype)) {
    if (call.dialect == Dialect::kOnnx && has_slice(call.op))
      return invalid("onnx.dtype", "Slice-13 does not take this dtype");
    return unspecified("common.dtype", "the system has no such dtype");
  }
  if (has_int32_indices(call) && !indices_fit_int32(call.slice))
    return invalid("common.int32", "an index does not fit int32");
  return row_of(call.op).semantics(call.dialect)->resolve(call, trace);
}

std::vector<AppliedRule> applied_rules(const Call& call) {
  std::vector<AppliedRule> rules;
  const Trace trace(&rules);
  Ruling ruling = resolve(call, trace);
  if (!ruling.valid()) return {{ruling.rule, ruling.disputed}};
  if (ruling.disputed) ruling.also_disputed.push_back(ruling.rule);
  for (const Rule& rule : ruling.also_disputed) trace.entry(rule) = {rule, true, trace.entry(rule).instances};
  std::ranges::stable_partition(rules, &AppliedRule::disputed);
  return rules;
}

std::span<const std::string_view> rule_labels() {
  static const auto kLabels = [] {
    std::set<std::string_view> labels;
    for (const OpRow& op : kOps) {
      for (size_t dialect = 0; dialect < kDialectCount; ++dialect) {
        if (const Semantics* semantics = op.semantics(static_cast<Dialect>(dialect))) labels.insert(semantics->labels);
      }
    }
    return std::vector(labels.begin(), labels.end());
  }();
  return kLabels;
}

}  // namespace slicecheck::reference
