#include "harness/gate/baseline.h"

#include <algorithm>

#include "harness/casefile/index_text.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

using Wide = __int128;

// Whether test(slice) holds for some index that libtorch gets to, as a slice of its own.
template <class Test>
bool any_torch_index(const Call& call, const Ruling& ruling, Test test) {
  if (call.dialect != Dialect::kTorch) return false;
  Call slice{.dialect = call.dialect, .shape = call.shape, .view = call.view};
  const auto holds = [&](const Index& index) {
    slice.slice.index = index;
    return test(slice);
  };
  if (call.op != Op::kChain) return holds(call.slice.index) || (call.value.index && holds(*call.value.index));
  for (size_t i = 0; i < call.steps.size(); ++i) {
    if (std::ranges::any_of(call.steps[i].slices, holds, &SliceArgs::index)) return true;
    if (i == ruling.steps.size()) break;
    slice.shape = ruling.steps[i].shape;
    slice.view.reset();
  }
  return false;
}

// Whether test(step, size, stride) holds for some range of a valid index.
template <class Test>
bool any_torch_range(const Call& call, const Ruling& ruling, Test test) {
  return any_torch_index(call, ruling, [&](const Call& slice) {
    const reference::Layout layout = reference::input_layout(slice);
    auto axis = layout.axes.begin();
    for (const Cut& cut : reference::resolve(slice).selection) {
      if (cut.kind == Cut::Kind::kNewAxis) continue;
      if (test(Wide{cut.step}, axis->size, axis->stride)) return true;
      ++axis;
    }
    return false;
  });
}

bool length_overflows(const Call& call, const Ruling& ruling) {
  return any_torch_range(call, ruling, [](Wide step, int64_t size, int64_t) { return step + size - 1 > INT64_MAX; });
}

// A step's result is often a view, so the slices' steps multiply. Only a bound on its strides is known here.
bool chained_stride_overflows(const Call& call, const Ruling& ruling) {
  if (call.dialect != Dialect::kTorch) return false;
  Wide bound = 1;
  for (const auto& axis : reference::input_layout(call).axes)  // a new axis before it steps over all of it
    bound = std::max(bound, Wide{axis.stride} * std::max<int64_t>(axis.size, 1));
  for (const reference::StepAnswer& step : ruling.steps) {
    int64_t longest = 1;
    Wide extent = 1;
    for (const Selection& selection : step.selections) {
      for (const Cut& cut : selection) longest = std::max(longest, cut.step);
    }
    for (const int64_t size : step.shape) extent *= std::max<int64_t>(size, 1);
    bound = std::max(bound * longest, extent);
    if (bound > INT64_MAX) return true;
  }
  return false;
}

bool stride_overflows(const Call& call, const Ruling& ruling) {
  if (call.op == Op::kChain) return chained_stride_overflows(call, ruling);
  return any_torch_range(call, ruling, [](Wide step, int64_t, int64_t stride) { return step * stride > INT64_MAX; });
}

// Each ellipsis skips all the spare axes, and the next item's size is read from past the tensor's list of sizes.
// Whether that crashes depends on what the heap holds.
bool indexes_past_rank(const Call& call, const Ruling& ruling) {
  return any_torch_index(call, ruling, [](const Call& slice) {
    size_t ellipses = 0, used_axes = 0;
    bool after_second = false;
    for (const Item& item : slice.slice.index) {
      ellipses += item.kind == Item::Kind::kEllipsis ? 1 : 0;
      if (item.kind != Item::Kind::kRange && item.kind != Item::Kind::kPick) continue;
      ++used_axes;
      after_second = ellipses > 1;
    }
    return after_second && used_axes < slice.shape.size();
  });
}

Case torch_case(Op op, Ints shape, std::string_view index, Ints value_shape) {
  Call call{.op = op, .dialect = Dialect::kTorch, .dtype = Dtype::kFloat32, .shape = std::move(shape)};
  if (op == Op::kChain) {
    call.steps = {{Step::Kind::kSlice, {{parse_index(index)}}}};
  } else {
    call.slice.index = parse_index(index);
  }
  if (has_value(op)) call.value.shape = std::move(value_shape);
  return {call};
}

constexpr uint32_t bit(Verdict verdict) { return 1U << ordinal(verdict); }

void add_index_waivers(Op op, std::vector<Waiver>& waivers) {
  const std::string prefix = op == Op::kSlice ? "libtorch." : "libtorch." + std::string(name(op)) + "-";
  // With a wrong length, a value or a later step that should not fit may do so.
  const uint32_t misfit = op == Op::kSlice ? 0 : bit(Verdict::kAcceptedInvalid);
  waivers.push_back({.id = prefix + "ellipsis-past-rank",
                     .note = "an item after a second ellipsis reads a size from past the rank",
                     .verdicts = bit(Verdict::kCrash),
                     .flaky = true,
                     .witness = torch_case(op, {1, 1}, "..., ..., ..., 0", {}),
                     .test = indexes_past_rank});
  waivers.push_back({.id = prefix + "length-overflow",
                     .note = "step + size - 1 passes 2^63 - 1, so the length wraps",
                     .verdicts = bit(Verdict::kRejectedValid) | bit(Verdict::kMismatch) | misfit,
                     .witness = torch_case(op, {2}, "::9223372036854775807", {1}),
                     .test = length_overflows});
  waivers.push_back({.id = prefix + "stride-overflow",
                     .note = "step * stride passes 2^63 - 1, so the stride wraps",
                     .verdicts = bit(Verdict::kRejectedValid),
                     .witness = torch_case(op, {1, 2}, "::9223372036854775806", {1, 2}),
                     .test = stride_overflows});
}

}  // namespace

std::vector<Waiver> built_in_waivers(std::string_view backend, std::string_view version) {
  if (backend != "libtorch" || version != "2.14.1") return {};
  std::vector<Waiver> waivers;
  for (const Op op : {Op::kSlice, Op::kAssign, Op::kGradient, Op::kChain}) add_index_waivers(op, waivers);
  return waivers;
}

}  // namespace slicecheck
