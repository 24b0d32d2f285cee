#include "harness/execute/traits.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "harness/generate/edit.h"
#include "reference/layout.h"

namespace slicecheck {
namespace {

// Each of these holds in the one dialect, and for the one op, that its label starts with. Shards count rules by
// position, so a new one goes last.
constexpr std::array kOwnRules{"acl.empty-output",
                               "acl.entries",
                               "acl.mask-width",
                               "acl.no-input",
                               "acl.rank",
                               "acl.shrink-all",
                               "acl.stride-after-shrink",
                               "acl.zero-stride",
                               "cann-fill.complex",
                               "cann-fill.dtype",
                               "cann-fill.float-into-unsigned",
                               "cann-fill.float8",
                               "cann-fill.float8-range",
                               "cann-fill.inexact-cast",
                               "cann-fill.integer-range",
                               "cann-fill.promotion",
                               "cann-fill.rank",
                               "cann-fill.tensor-into-unsigned",
                               "cann-fill.tiny-bool",
                               "cann-fill.two-roundings",
                               "cann-fill.unsigned-into-bool",
                               "cann-fill.value-dtype",
                               "cann-fill.value-shape",
                               "cann-fill.view",
                               "cann.axis-range",
                               "cann.axis-twice",
                               "cann.entries",
                               "cann.lengths",
                               "cann.output-rank",
                               "cann.rank",
                               "cann.short-lists",
                               "cann.two-ellipses",
                               "cann.unused-stride",
                               "cldnn.begin-mask",
                               "cldnn.mask",
                               "cldnn.masked-backward",
                               "cldnn.masked-shrink",
                               "cldnn.new-axis-drop",
                               "cldnn.new-axis-order",
                               "cldnn.new-axis-shrink",
                               "cldnn.padding-rank",
                               "cldnn.range",
                               "cldnn.rank",
                               "cldnn.shrink",
                               "cldnn.zero-stride",
                               "infinitensor.axis-alias",
                               "infinitensor.axis-range",
                               "infinitensor.axis-twice",
                               "infinitensor.early-bound",
                               "infinitensor.lengths",
                               "infinitensor.negative-step",
                               "infinitensor.overflow",
                               "infinitensor.start-past-end",
                               "infinitensor.zero-step",
                               "onnx.axis-range",
                               "onnx.axis-twice",
                               "onnx.dtype",
                               "onnx.early-start",
                               "onnx.lengths",
                               "onnx.max-end",
                               "onnx.rank-0",
                               "onnx.zero-step",
                               "openvino.lengths",
                               "openvino.library",
                               "openvino.mask-entry",
                               "openvino.masked-shrink",
                               "openvino.shared-ellipsis",
                               "tf.entries",
                               "tf.lengths",
                               "tf.mask-width",
                               "tf.masked-shrink",
                               "tf.two-ellipses",
                               "tf.unused-stride",
                               "torch-fill.broadcast",
                               "torch-fill.cast-range",
                               "torch-fill.e4m3-overflow",
                               "torch-fill.fit",
                               "torch-fill.fraction-past-max",
                               "torch-fill.one-element",
                               "torch-fill.power-of-two",
                               "torch-fill.value-shape",
                               "torch.negative-step",
                               "torch.negative-view",
                               "torch.two-ellipses",
                               "stablehlo.lengths",
                               "stablehlo.range",
                               "stablehlo.size",
                               "stablehlo.stride"};

std::vector<ListedRule> make_rules() {
  using enum Dialect;
  const auto in = [](std::initializer_list<Dialect> dialects) {
    DialectSet set;
    for (const Dialect dialect : dialects) set.set(ordinal(dialect));
    return set;
  };
  std::vector<ListedRule> rules{{"common.dtype", Op::kSlice, ~in({kNumpy, kCann, kOnnx})},
                                {"common.int32", Op::kSlice, ~in({kNumpy, kTorch, kStablehlo})},
                                {"numpy.pick-range", Op::kSlice, in({kNumpy, kTorch, kTf, kCann, kOpenvino})},
                                {"numpy.too-many", Op::kSlice, in({kNumpy, kTorch, kTf, kOpenvino})},
                                {"numpy.two-ellipses", Op::kSlice, in({kNumpy, kOpenvino})},
                                {"numpy.zero-step", Op::kSlice, in({kNumpy, kTorch, kTf, kCann, kOpenvino})},
                                {"tf.shrink-stride", Op::kSlice, in({kTf, kCann})}};
  for (const std::string_view label : kOwnRules) {
    const size_t end = label.find_first_of("-.");
    const auto dialect =
        std::ranges::find(reference::kDialectNames, label.substr(0, end)) - reference::kDialectNames.begin();
    rules.push_back({label, label[end] == '-' ? Op::kFill : Op::kSlice, DialectSet().set(dialect)});
  }
  return rules;
}

uint8_t position_of(std::string_view label) {
  static const auto kPositions = [] {
    std::unordered_map<std::string_view, uint8_t> positions;
    for (const ListedRule& rule : listed_rules()) positions.emplace(rule.label, positions.size());
    return positions;
  }();
  const auto found = kPositions.find(label);
  return found != kPositions.end() ? found->second : Traits::kNoRule;
}

uint8_t masks_of(const SliceArgs& args) {
  using enum reference::Mask;
  unsigned masks = 0;
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask)
    masks |= unsigned{args.mask_bits[mask] != 0 || std::ranges::count(args.mask_lists[mask], 1) > 0} << mask;
  for (const Item& item : args.index) {
    masks |= item.kind == Item::Kind::kRange     ? unsigned{!item.begin} << kBeginMask | unsigned{!item.end} << kEndMask
             : item.kind == Item::Kind::kPick    ? 1U << kShrinkMask
             : item.kind == Item::Kind::kNewAxis ? 1U << kNewAxisMask
                                                 : 1U << kEllipsisMask;
  }
  return static_cast<uint8_t>(masks);
}

}  // namespace

std::span<const ListedRule> listed_rules() {
  static const std::vector<ListedRule> kRules = make_rules();
  return kRules;
}

Traits traits_of(const Call& call, const Ruling& ruling, bool translated) {
  Traits traits;
  unsigned others = 0;
  const auto note = [&](Trait trait, bool present) { others |= unsigned{present} << trait; };
  const int64_t bytes = reference::element_count(call.shape) * width_bytes(call.dtype);
  traits.size_tier = bytes <= 256 ? 0 : bytes <= 4096 ? 1 : bytes < 1 << 20 ? 2 : 3;
  note(kEmpty, bytes == 0);
  note(kDeepRank, call.shape.size() > 5);
  note(kView, call.view.has_value());
  note(kBackwardView, call.view && has_negative_stride(call));
  note(kTensorValue, call.fill.value_shape.has_value());
  for (const Cut& cut : ruling.selection) {
    note(kBackwardStep, cut.step < 0 && cut.count > 1);
    note(kLongStep, magnitude(cut.step) > 1 && cut.count > 1);
    note(kEmpty, cut.count == 0);
  }
  if (!translated) {
    if (!ruling.rule.label.empty()) traits.rule = position_of(ruling.rule.label);
    traits.masks = masks_of(call.slice);
    for_each_number(call.slice, [&](int64_t number, Role role, size_t /*entry*/) {
      note(kNegativeIndex, number < 0 && role != Role::kStep);
      note(kHugeNumber, magnitude(number) >= INT32_MAX);
    });
  }
  traits.others = static_cast<uint16_t>(others);
  return traits;
}

}  // namespace slicecheck
