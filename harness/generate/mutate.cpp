#include "harness/generate/variation.h"

#include <array>

#include "harness/generate/edit.h"
#include "harness/generate/item_speller.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

using enum reference::Mask;

// Each returns false, having changed nothing, if it does not apply.
using Mutation = bool (*)(Rng&, Call&);

bool zero_step(Rng& rng, Call& call) {
  int64_t* step = some_number(rng, call.slice, Role::kStep);
  if (step != nullptr) *step = 0;
  return step != nullptr;
}

bool turn_step(Rng& rng, Call& call) {
  int64_t* step = some_number(rng, call.slice, Role::kStep);
  if (step != nullptr) *step = *step > 0 ? -*step : 1;
  return step != nullptr;
}

bool move_bound(Rng& rng, Call& call) {
  int64_t* bound = some_number(rng, call.slice, rng.percent(70) ? Role::kBegin : Role::kEnd);
  if (bound == nullptr || call.shape.empty()) return false;
  const int64_t size = rng.from(call.shape);
  *bound = rng.one_of({size, size, size + 1, -size - 1, -size - 1, -1, 0, INT32_MAX, INT32_MIN});
  return true;
}

bool widen_number(Rng& rng, Call& call) {
  const bool int32 = has_int32_indices(call);
  int64_t* number = some_number(rng, call.slice, rng.one_of<Role>({Role::kBegin, Role::kEnd, Role::kStep}));
  if (number == nullptr) return false;
  *number =
      int32 && rng.percent(50) ? INT32_MAX : rng.one_of({int64_t{1} << 31, int64_t{1} << 32, INT64_MAX, INT64_MIN});
  return true;
}

bool change_length(Rng& rng, Call& call) {
  SliceArgs& args = call.slice;
  if (syntax_of(call.dialect).takes_index()) return false;
  Ints* list = rng.one_of<Ints*>(
      {&args.begin, &args.end, args.strides ? &*args.strides : &args.end, args.axes ? &*args.axes : &args.begin});
  if (list->empty() || rng.percent(50)) {
    list->push_back(1);
  } else {
    list->pop_back();
  }
  return true;
}

// Adds whole ranges to just past the rank, or new axes to just past TensorFlow's 31 entries.
bool add_entries(Rng& rng, Call& call) {
  SliceArgs& args = call.slice;
  const bool new_axes = call.dialect == Dialect::kTf && rng.percent(25);
  const size_t wanted = new_axes ? 31 + rng.below(2) : std::max(entry_count(args), call.shape.size()) + 1;
  for (size_t entry = entry_count(args); entry < wanted; ++entry) {
    if (syntax_of(call.dialect).takes_index()) {
      args.index.emplace_back();
      continue;
    }
    args.begin.push_back(0);
    args.end.push_back(1);
    if (args.strides) args.strides->push_back(1);
    if (args.axes) args.axes->push_back(static_cast<int64_t>(entry));
    if (new_axes && entry < 31) args.mask_bits[kNewAxisMask] |= int64_t{1} << entry;
  }
  return true;
}

bool misname_axis(Rng& rng, Call& call) {
  if (!call.slice.axes || call.slice.axes->empty()) return false;
  Ints& axes = *call.slice.axes;
  const int64_t rank = std::ssize(call.shape), other = rng.from(axes);
  const int64_t wrong = rng.one_of({rank, -rank - 1, other, other, other < 0 ? other + rank : other - rank});
  axes[rng.below(axes.size())] = wrong;
  return true;
}

bool add_ellipses(Rng& rng, Call& call) {
  const Syntax& syntax = syntax_of(call.dialect);
  Index& index = call.slice.index;
  for (size_t added = 0, first = rng.below(entry_count(call.slice) + 1); added < 2; ++added) {
    if (syntax.takes_index())
      index.insert(index.begin() + rng.between(0, std::ssize(index)), {.kind = Item::Kind::kEllipsis});
    flip_mask(call, kEllipsisMask, first + added);
  }
  return syntax.takes_index() || syntax.has_mask[kEllipsisMask];
}

bool flip_some_mask(Rng& rng, Call& call) {
  const auto mask = static_cast<reference::Mask>(rng.below(reference::kMaskCount));
  flip_mask(call, mask, rng.below(entry_count(call.slice) + 1));
  return syntax_of(call.dialect).has_mask[mask];
}

bool overfill_mask(Rng& rng, Call& call) {
  const Syntax& syntax = syntax_of(call.dialect);
  const size_t mask = rng.below(reference::kMaskCount);
  if (!syntax.has_mask[mask]) return false;
  if (syntax.masks == Syntax::Masks::kBits) {
    call.slice.mask_bits[mask] |= rng.one_of({-1, INT32_MIN, int64_t{1} << 31, int64_t{1} << 32});
  } else {
    Ints& list = call.slice.mask_lists[mask];
    if (list.empty()) list.push_back(0);
    const int64_t wrong = rng.one_of({2, -1});
    list[rng.below(std::min(list.size(), std::max<size_t>(call.slice.begin.size(), 1)))] = wrong;
  }
  return true;
}

bool change_shape(Rng& rng, Call& call) {
  Ints& shape = call.shape;
  if (shape.empty()) return false;
  const size_t axis = rng.below(shape.size()), how = rng.below(shape.size() < 8 ? 3 : 2);
  if (how == 0) shape[axis] = 0;
  if (how == 1) erase_at(shape, axis);
  if (how == 2) shape.insert(shape.begin(), 2);
  return true;
}

}  // namespace

void mutate_slice(Rng& rng, Call& call) {
  constexpr std::array<Mutation, 14> kMutations{
      zero_step,    zero_step,    turn_step,    move_bound,     widen_number,   change_length, add_entries,
      misname_axis, misname_axis, add_ellipses, flip_some_mask, flip_some_mask, overfill_mask, change_shape};
  for (bool applied = false; !applied;) applied = rng.from(kMutations)(rng, call);
}

}  // namespace slicecheck
