// What the dialects share: walking one axis, and the NumPy index that most of them reduce to.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "reference/call.h"
#include "reference/trace.h"

namespace slicecheck::reference {

using Wide = __int128;  // no sum or product of two int64 arguments overflows it

inline bool fits_int32(int64_t value) { return std::in_range<int32_t>(value); }
inline Wide wrap(int64_t index, int64_t size) { return index < 0 ? Wide{index} + size : index; }

inline bool bit(int64_t mask, size_t entry) { return entry < 64 && (static_cast<uint64_t>(mask) >> entry & 1U) != 0; }
inline bool bit(const Ints& mask, size_t entry) { return entry < mask.size() && mask[entry] == 1; }

inline int64_t stride_at(const SliceArgs& args, size_t entry) { return args.strides ? (*args.strides)[entry] : 1; }
// Whether `end` and, if given, `strides` are as long as `begin`.
inline bool same_lengths(const SliceArgs& args) {
  return args.end.size() == args.begin.size() && (!args.strides || args.strides->size() == args.begin.size());
}

// The positions start, start + step, ... short of stop. The step is not 0.
Cut walk(Wide start, Wide stop, int64_t step);

// The range of an item on an axis. The step is not 0. A backward range whose begin lies before the axis selects
// nothing, unless there is an `early` rule, by which it starts at element 0.
Cut cut_range(const Ints& shape, size_t axis, const Item& range, Trace trace, const Rule* early = nullptr);

// Applies a NumPy index.
Ruling apply_index(const Ints& shape, std::span<const Item> index, Trace trace, const Rule* early = nullptr);

// The item that one entry of masked lists stands for. `Masks` holds five integers or five lists.
template <class Masks>
[[gnu::always_inline]] inline Item masked_item(const SliceArgs& args, const Masks& masks, size_t entry, Trace trace) {
  const bool ellipsis = bit(masks[kEllipsisMask], entry), new_axis = bit(masks[kNewAxisMask], entry),
             shrink = bit(masks[kShrinkMask], entry);
  trace.note(ellipsis ? new_axis || shrink : new_axis && shrink,
             {"tf.mask-order", "an ellipsis bit wins over a new-axis bit, and that over a shrink bit"});
  if (ellipsis) return {.kind = Item::Kind::kEllipsis};
  if (new_axis) return {.kind = Item::Kind::kNewAxis};
  trace.note(shrink, {"tf.shrink", "a shrink picks begin and ignores end"});
  if (shrink) return {.kind = Item::Kind::kPick, .begin = args.begin[entry]};
  Item range{.step = stride_at(args, entry)};
  if (!bit(masks[kBeginMask], entry)) range.begin = args.begin[entry];
  if (!bit(masks[kEndMask], entry)) range.end = args.end[entry];
  trace.note(!range.begin || !range.end, {"tf.open-bounds", "begin_mask and end_mask make a range's bound open"});
  return range;
}

// Each axis whole, before ONNX's lists name some.
Ruling whole_axes(const Call& call, Trace trace);

// Applies lists of equal length with integer masks, as TensorFlow's kernel does.
Ruling apply_tf_lists(const Ints& shape, const SliceArgs& args, Trace trace);

}  // namespace slicecheck::reference
