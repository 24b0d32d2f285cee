#include "harness/generate/admit.h"

#include <algorithm>
#include <utility>

#include "harness/generate/edit.h"
#include "harness/generate/translate.h"
#include "harness/model/sparse.h"

namespace slicecheck {

namespace {

bool is_dense(const reference::Layout& layout) {
  const reference::Layout dense = reference::dense_layout(shape_of(layout));
  return std::ranges::equal(layout.axes, dense.axes,
                            [](auto own, auto due) { return own.size < 2 || own.stride == due.stride; });
}

std::string_view broken_by_value(const Limits& limits, const Call& call, const Ruling& ruling) {
  if (!limits.aliases && call.value.index) return "it takes no value that is a part of the target";
  const reference::Layout value = inputs_of(call).value.value_or(reference::Layout{});
  if (!limits.views && (call.value.view || !is_dense(value))) return "it takes no view";
  if (!limits.negative_strides && std::ranges::any_of(value.axes, [](auto axis) { return axis.stride < 0; }))
    return "it takes no negative stride";
  if (!limits.broadcasts && ruling.valid() && shape_of(value) != output_shape(ruling.selection))
    return "it takes only a value of the slice's shape";
  return !limits.empty && element_count(shape_of(value)) == 0 ? "it takes nothing empty" : "";
}

}  // namespace

std::string_view broken_limit(const Limits& limits, const Call& call, const Ruling& ruling) {
  if (limits == Limits{}) return {};
  bool is_empty = false;
  for (size_t step = 0; step < std::max<size_t>(ruling.steps.size(), 1); ++step) {  // each step's input
    const Ints& shape = shape_before(call, ruling, step);
    const int64_t rank = std::ssize(shape), elements = element_count(shape);
    if (rank < limits.min_rank || rank > limits.max_rank) return "the rank is outside its limits";
    if (elements > limits.max_elements) return "the input is above its limit of elements";
    is_empty |= elements == 0;
  }
  if ((!limits.huge || buffer_elements(call.shape, call.view) > limits.max_elements) && is_huge(call))
    return "it takes no buffer above 2 GiB";
  if (!limits.views && call.view) return "it takes no view";
  if (!limits.negative_strides && has_negative_stride(call)) return "it takes no negative stride";
  if (!limits.invalid && !ruling.valid()) return "it takes only valid calls";
  if (!limits.disputed && ruling.disputed) return "it takes no call under a disputed rule";
  for_each_cut(ruling, [&](const Cut& cut) { is_empty |= cut.count == 0; });
  if (!limits.empty && is_empty) return "it takes nothing empty";
  if (!limits.conversions && has_scalar(call.op) && call.fill.value_dtype != call.dtype)
    return "it takes only a value of the target's dtype";
  std::string_view broken = has_value(call.op) ? broken_by_value(limits, call, ruling) : "";
  const auto check_numbers = [&](const SliceArgs& args) {
    for_each_number(args, [&](int64_t number, Role role, size_t /*entry*/) {
      if (!limits.int64_indices && !std::in_range<int32_t>(number)) broken = "an index is outside int32";
      if (role != Role::kStep) return;
      if (number < 0 && !limits.negative_steps) broken = "it takes no negative step";
      if (limits.max_step < INT64_MAX && magnitude(number) > magnitude(limits.max_step))
        broken = "a step is above its limit";
    });
  };
  for_each_slice(call, check_numbers);
  if (call.value.index) check_numbers({*call.value.index});
  return broken;
}

Admission admit(const Capabilities& backend, const Case& c, const Ruling& ruling) {
  const Op op = c.call.op;
  const DialectSet& targets = backend.targets(op);
  static const auto kLacks = [] {
    std::array<std::string, kOpCount> reasons;
    for (const Op each : all_ops()) reasons[ordinal(each)] = "it has no " + std::string(name(each));
    return reasons;
  }();
  if (targets.none()) return {kLacks[ordinal(op)]};
  if (!backend.dtypes[ordinal(c.call.dtype)]) return {"it lacks the dtype"};
  if (backend.native(op)[ordinal(c.call.dialect)]) return {broken_limit(backend.limits, c.call, ruling)};

  if (!ruling.valid() || validity_of(c, ruling) != Validity::kValid) return {"only a valid case can be translated"};
  for (size_t dialect = 0; dialect < kDialectCount; ++dialect) {
    if (!targets[dialect]) continue;
    std::optional<Call> call = translate(c.call, ruling, static_cast<Dialect>(dialect));
    if (!call) continue;
    if (backend.limits == Limits{}) return {{}, std::move(call)};
    const std::string_view broken = broken_limit(backend.limits, *call, reference::resolve(*call));
    return {broken, std::move(call)};
  }
  return {"there is no exact translation"};
}

}  // namespace slicecheck
