#include "harness/generate/edit.h"

#include <algorithm>

#include "harness/model/dialects.h"
#include "harness/model/sparse.h"

namespace slicecheck {

bool has_room(const Call& call, size_t entries) {
  size_t longest = 0;
  for_each_slice(call, [&](const SliceArgs& args) {
    longest = std::max({longest, entry_count(args), args.end.size(), args.strides ? args.strides->size() : 0,
                        args.axes ? args.axes->size() : 0});
  });
  return longest < entries;
}

bool has_parts_in_limits(const Call& call) {
  if (!has_sizes_in_limits({call})) return false;
  if (!has_value(call.op) && !has_steps(call.op)) return true;
  return call.value.shape.size() <= kMaxRank && reference::resolve(call).rule.label != reference::kTooLarge.label &&
         std::max(element_count(call.value.shape), buffer_elements(call.value.shape, call.value.view)) <=
             reference::kMaxListedElements &&
         std::ranges::all_of(call.steps, [](const Step& step) { return step.numbers.size() <= kMaxRank; });
}

void erase_entry(SliceArgs& args, size_t entry) {
  erase_at(args.index, entry);
  erase_at(args.begin, entry);
  erase_at(args.end, entry);
  if (args.strides) erase_at(*args.strides, entry);
  if (args.axes) erase_at(*args.axes, entry);
}

void erase_mask_position(SliceArgs& args, size_t position) {
  const auto kept = static_cast<int64_t>((uint64_t{1} << position) - 1);
  for (int64_t& bits : args.mask_bits) bits = (bits & kept) | (bits >> 1 & ~kept);
  for (Ints& list : args.mask_lists) erase_at(list, position);
}

void flip_mask(Call& call, reference::Mask mask, size_t position) {
  const Syntax& syntax = syntax_of(call.dialect);
  if (!syntax.has_mask[mask]) return;
  if (syntax.masks == Syntax::Masks::kBits) {
    call.slice.mask_bits[mask] ^= int64_t{1} << position;
    return;
  }
  Ints& list = call.slice.mask_lists[mask];
  list.resize(std::max(list.size(), position + 1));
  list[position] ^= 1;
}

void append_entry(Call& call, const Item& item, int64_t ignored) {
  SliceArgs& args = call.slice;
  using enum reference::Mask;
  using enum Item::Kind;
  if (syntax_of(call.dialect).takes_index()) return args.index.push_back(item);
  const size_t position = args.begin.size();
  args.begin.push_back(item.begin.value_or(ignored));
  args.end.push_back(item.kind == kPick ? std::min(*item.begin, INT64_MAX - 1) + 1 : item.end.value_or(ignored));
  if (args.strides) args.strides->push_back(item.step.value_or(1));
  if (item.kind == kRange && !item.begin) flip_mask(call, kBeginMask, position);
  if (item.kind == kRange && !item.end) flip_mask(call, kEndMask, position);
  if (item.kind == kPick) flip_mask(call, kShrinkMask, position);
  if (item.kind == kNewAxis) flip_mask(call, kNewAxisMask, position);
  if (item.kind == kEllipsis) flip_mask(call, kEllipsisMask, position);
}

int64_t* some_number(Rng& rng, SliceArgs& args, Role wanted) {
  int64_t* chosen = nullptr;
  size_t seen = 0;
  for_each_number(args, [&](int64_t& number, Role role, size_t /*entry*/) {
    if (role == wanted && rng.below(++seen) == 0) chosen = &number;
  });
  return chosen;
}

}  // namespace slicecheck
