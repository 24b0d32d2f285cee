#include "harness/execute/traits.h"

#include <algorithm>
#include <unordered_map>

#include "harness/generate/edit.h"
#include "harness/model/sparse.h"

namespace slicecheck {
namespace {

uint8_t rule_position(std::string_view label) {
  static const auto kPositions = [] {
    std::unordered_map<std::string_view, uint8_t> positions;
    for (const std::string_view each : reference::rule_labels()) positions.emplace(each, positions.size());
    return positions;
  }();
  return kPositions.at(label);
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

Traits traits_of(const Call& call, const Ruling& ruling, bool translated) {
  Traits traits;
  unsigned others = 0;
  const auto note = [&](Trait trait, bool present) { others |= unsigned{present} << trait; };
  const int64_t bytes = element_count(call.shape) * width_bytes(call.dtype);
  traits.size_tier = int{bytes > 256} + int{bytes > 4096} + int{bytes >= 1 << 20};
  note(kEmpty, bytes == 0);
  note(kDeepRank, call.shape.size() > 5);
  note(kView, call.view || call.value.view);
  note(kBackwardView, (call.view || call.value.view) && has_negative_stride(call));
  note(kTensorValue, call.fill.value_shape.has_value());
  if (const int64_t buffer_bytes = call.view ? input_bytes(call) : bytes; buffer_bytes >= 64 << 20) {
    const std::optional<SparsePart> part = sparse_part(call, ruling);
    note(kDense64Mib, !part);
    note(kPast32Bits, part && buffer_elements(part->used) > int64_t{1} << 32);
  }
  for_each_cut(ruling, [&](const Cut& cut) {
    const int64_t step = cut.count > 1 ? cut.step : 1;
    note(kBackwardStep, step < 0);
    note(kLongStep, magnitude(step) > 1);
    note(kEmpty, cut.count == 0);
  });
  if (!translated) {
    if (!ruling.rule.label.empty()) traits.rule = rule_position(ruling.rule.label);
    for_each_slice(call, [&](const SliceArgs& args) {
      traits.masks |= masks_of(args);
      for_each_number(args, [&](int64_t number, Role role, size_t /*entry*/) {
        note(kNegativeIndex, (role == Role::kStep ? 0 : number) < 0);
        note(kHugeNumber, magnitude(number) >= INT32_MAX);
      });
    });
  }
  traits.others = static_cast<uint16_t>(others);
  return traits;
}

}  // namespace slicecheck
