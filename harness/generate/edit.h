// Edits to slice arguments that work in every dialect, for breaking a call and for shrinking one.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/generate/rng.h"
#include "harness/model/case.h"

namespace slicecheck {

// An entry is an item of the index, or one position of the lists.
inline size_t entry_count(const SliceArgs& args) { return args.index.size() + args.begin.size(); }

// Whether every list of the call's slices is shorter than this.
bool has_room(const Call& call, size_t entries);

// Whether the sizes, the value and the steps, which follow from other changes, are still within the limits of a case.
bool has_parts_in_limits(const Call& call);

// Removes the entry from the index and the lists. The masks are left as they are.
void erase_entry(SliceArgs& args, size_t entry);
// Removes one position from every mask, moving the later ones down.
void erase_mask_position(SliceArgs& args, size_t position);
inline bool is_masked(const SliceArgs& args, size_t mask, size_t entry) {
  return (args.mask_bits[mask] >> entry & 1) != 0 ||
         (entry < args.mask_lists[mask].size() && args.mask_lists[mask][entry] != 0);
}

void flip_mask(Call& call, reference::Mask mask, size_t position);

// Writes the item as one more entry, with `ignored` for a number that a mask hides.
void append_entry(Call& call, const Item& item, int64_t ignored);

enum class Role : uint8_t { kBegin, kEnd, kStep, kAxis, kPadding };

// Calls visit(number, role, entry) for each index, step, axis and padding that the arguments spell out.
template <class Args, class Visit>
void for_each_number(Args& args, Visit visit) {
  for (size_t i = 0; i < args.index.size(); ++i) {
    auto& item = args.index[i];
    if (item.begin) visit(*item.begin, Role::kBegin, i);
    if (item.end) visit(*item.end, Role::kEnd, i);
    if (item.step) visit(*item.step, Role::kStep, i);
  }
  const auto visit_list = [&](auto& list, Role role) {
    for (size_t i = 0; i < list.size(); ++i) visit(list[i], role, i);
  };
  visit_list(args.begin, Role::kBegin);
  visit_list(args.end, Role::kEnd);
  if (args.strides) visit_list(*args.strides, Role::kStep);
  if (args.axes) visit_list(*args.axes, Role::kAxis);
  if (args.padding) {
    visit_list(args.padding->lower, Role::kPadding);
    visit_list(args.padding->upper, Role::kPadding);
  }
}

// One of those with this role, or null.
int64_t* some_number(Rng& rng, SliceArgs& args, Role wanted);

inline uint64_t magnitude(int64_t value) { return value < 0 ? 0 - static_cast<uint64_t>(value) : value; }

template <class List>
void erase_at(List& list, size_t position) {
  if (position < list.size()) list.erase(list.begin() + static_cast<ptrdiff_t>(position));
}

inline void erase_axis(Call& call, size_t axis) {
  erase_at(call.shape, axis);
  if (call.view) erase_at(call.view->strides, axis);
}

}  // namespace slicecheck
