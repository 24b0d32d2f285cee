#include "harness/generate/speller.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "harness/generate/item_speller.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

using enum reference::Mask;

class Speller {
 public:
  Speller(const Selection& selection, Call& call, Rng* rng)
      : call_(call),
        args_(call.slice),
        syntax_(syntax_of(call.dialect)),
        choose_(call.dialect, has_int32_indices(call), rng) {
    items_.reserve(selection.size() + 1);
    size_t axis = 0;
    for (const Cut& cut : selection) {
      const int64_t size = cut.kind == Cut::Kind::kNewAxis ? 1 : call.shape[axis++];
      whole_ |= uint64_t{cut == Cut::whole(size)} << items_.size();
      new (&items_.emplace_back()) Item(choose_.spell(size, cut));  // in place: a copy stalls
    }
  }

  bool as_index() {
    abbreviate();
    args_.index = std::move(items_);
    return true;
  }

  // tf and openvino.
  bool as_masked_lists() {
    abbreviate();
    append_all();
    add_surplus_bits(items_.size());
    finish();
    return true;
  }

  // The masks go by position in lists as long as the rank, so with an ellipsis or new axes there are just so many
  // items.
  bool as_masked_axes() {
    const size_t rank = call_.shape.size(), surplus = items_.size() - rank;
    bool shifted = (surplus > 0 || choose_.sometimes(20)) && elide_exactly(surplus + 1);
    if (!shifted && surplus > 0) {
      if (whole_run(rank) < surplus) return false;
      items_.resize(rank);
      shifted = true;
    }
    append_named(shifted ? 0 : whole_);
    add_surplus_bits(rank);
    finish();
    return true;
  }

  // onnx and infinitensor.
  bool as_named_axes() {
    append_named(whole_);
    finish();
    return true;
  }

  bool as_every_axis() {
    if (items_.size() > call_.shape.size()) return as_reshape();
    append_all();
    const bool may_give_sizes = !syntax_.sizes.empty() && has_unit_strides();
    args_.end_is_size = may_give_sizes && (args_.end_is_size || choose_.sometimes(70));
    if (args_.end_is_size) return as_sizes();
    finish();
    return true;
  }

  bool as_innermost_first() {
    const size_t first =
        std::find_if(call_.shape.begin(), call_.shape.end() - 1, [](int64_t size) { return size != 1; }) -
        call_.shape.begin();
    const size_t entries = items_.size() - first, optional = whole_run(first);
    start_lists();
    for (size_t entry = 0; entry < entries; ++entry) append(items_[items_.size() - 1 - entry], entry);
    for (Ints* list : {&args_.begin, &args_.end, strides_}) {
      if (optional > 0 && choose_.sometimes(50)) list->resize(entries - optional);
    }
    add_surplus_bits(entries);
    return true;
  }

 private:
  bool is_whole(size_t item) const { return item < items_.size() && (whole_ >> item & 1U) != 0; }

  bool has_unit_strides() const { return std::ranges::count(*strides_, 1) == std::ssize(*strides_); }

  size_t whole_run(size_t from) const {
    size_t length = 0;
    while (is_whole(from + length)) ++length;
    return length;
  }

  void elide(size_t from, size_t length) {
    const auto at = items_.begin() + static_cast<ptrdiff_t>(from);
    items_.insert(items_.erase(at, at + static_cast<ptrdiff_t>(length)), {.kind = Item::Kind::kEllipsis});
  }

  bool elide_exactly(size_t length) {
    const size_t shift = choose_.between(0, 0, std::ssize(items_));
    for (size_t i = 0; i < items_.size(); ++i) {
      const size_t from = (i + shift) % items_.size();
      if (whole_run(from) < length) continue;
      elide(from, length);
      return true;
    }
    return false;
  }

  // Puts an ellipsis for a run of whole axes, which may be an empty run, or leaves out the last ones.
  void abbreviate() {
    if (choose_.sometimes(35)) {
      size_t from = choose_.between(0, 0, std::ssize(items_));
      while (from > 0 && is_whole(from - 1)) --from;
      return elide(from, whole_run(from));
    }
    while (!items_.empty() && is_whole(items_.size() - 1) && choose_.sometimes(70)) items_.pop_back();
  }

  void start_lists() {
    strides_ = &args_.strides.emplace();
    for (Ints* list : {&args_.begin, &args_.end, strides_}) list->reserve(items_.size());
  }

  void set(reference::Mask mask, size_t position) { args_.mask_bits[mask] |= int64_t{1} << position; }

  void append(const Item& item, size_t position) {
    const int64_t begin = item.begin ? *item.begin : choose_.junk();
    int64_t end = item.end ? *item.end : choose_.junk(), stride = item.step.value_or(1);
    if (item.kind == Item::Kind::kRange) {
      if (!item.begin) set(kBeginMask, position);
      if (!item.end) set(kEndMask, position);
    } else {
      set(item.kind == Item::Kind::kPick      ? kShrinkMask
          : item.kind == Item::Kind::kNewAxis ? kNewAxisMask
                                              : kEllipsisMask,
          position);
      const bool noisy = descriptor_of(call_.dialect).entries != Entries::kEveryAxis && choose_.sometimes(40);
      if (noisy) stride = add_ignored_parts(item.kind, position);
      if (!noisy && item.kind == Item::Kind::kPick) end = begin + 1;
    }
    args_.begin.push_back(begin);
    args_.end.push_back(end);
    strides_->push_back(stride);
  }

  // Sets bits that lose to the entry's own, and returns a stride that changes nothing.
  int64_t add_ignored_parts(Item::Kind kind, size_t position) {
    const bool ranked = syntax_.ranks_masks, pick = kind == Item::Kind::kPick;
    if ((ranked || !pick) && choose_.sometimes(40)) set(kBeginMask, position);
    if (choose_.sometimes(40)) set(kEndMask, position);
    if (ranked && kind == Item::Kind::kEllipsis && choose_.sometimes(30)) set(kNewAxisMask, position);
    if ((ranked || kind == Item::Kind::kNewAxis) && choose_.sometimes(30)) set(kShrinkMask, position);
    const int64_t stride = choose_.between(1, pick && ranked ? 1 : -3, 3);
    return stride == 0 && !syntax_.zero_strides ? 1 : stride;
  }

  void append_all() {
    start_lists();
    for (size_t i = 0; i < items_.size(); ++i) append(items_[i], i);
  }

  // Entries in any order under `axes`. Those in `optional` may be left out.
  void append_named(uint64_t optional) {
    Ints axes;
    axes.reserve(items_.size());
    for (int64_t axis = 0; axis < std::ssize(items_); ++axis) {
      if ((optional >> axis & 1U) == 0 || !choose_.sometimes(60)) axes.push_back(axis);
    }
    if (choose_.sometimes(40)) choose_.shuffle(axes);
    start_lists();
    bool in_default_order = true;
    for (size_t i = 0; i < axes.size(); ++i) {
      append(items_[axes[i]], axes[i]);
      in_default_order &= std::cmp_equal(axes[i], i);
    }
    if (in_default_order && !choose_.sometimes(50)) return;
    for (int64_t& axis : axes) axis = choose_.position(axis, std::ssize(items_));
    args_.axes = std::move(axes);
  }

  void add_surplus_bits(size_t entries) {
    if (!choose_.sometimes(10)) return;
    for (const reference::Mask mask : {kBeginMask, kEndMask, kNewAxisMask, kShrinkMask}) {
      if (syntax_.has_mask[mask]) args_.mask_bits[mask] |= choose_.between(0, 0, 3) << entries;
    }
  }

  // A window at either edge may start beyond it, and is moved back.
  bool as_sizes() {
    args_.strides.reset();
    for (size_t axis = 0; axis < call_.shape.size(); ++axis) {
      int64_t& start = args_.begin[axis];
      const bool is_last = args_.end[axis] == call_.shape[axis];
      args_.end[axis] -= start;
      if ((start > 0 && !is_last) || !choose_.sometimes(40)) continue;
      const int64_t beyond = choose_.distance();
      start = start == 0 && (!is_last || choose_.sometimes(50))
                  ? -beyond
                  : std::max(beyond, start + std::min<int64_t>(beyond, 3));
    }
    return true;
  }

  // The lists are ignored. The mask must read the same backwards, so it ends with as many 0s as it starts with.
  bool as_reshape() {
    Ints& mask = args_.mask_lists[kNewAxisMask];
    for (const Item& item : items_) mask.push_back(item.kind == Item::Kind::kNewAxis ? 1 : 0);
    const auto leading = std::ranges::find(mask, 1) - mask.begin(),
               trailing = std::find(mask.rbegin(), mask.rend(), 1) - mask.rbegin();
    mask.resize(std::ssize(mask) - trailing + leading);
    start_lists();
    for (Ints* list : {&args_.begin, &args_.end, strides_}) {
      for (size_t i = 0; i < call_.shape.size(); ++i) list->push_back(choose_.between(1, 0, 4));
    }
    return true;
  }

  // Leaves out default strides, and turns the masks into lists where the dialect wants those.
  void finish() {
    if (has_unit_strides() && !syntax_.strides_required && choose_.sometimes(60)) args_.strides.reset();
    if (syntax_.masks != Syntax::Masks::kLists) return;
    const size_t least_length = choose_.sometimes(50) ? args_.begin.size() : 0;
    for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
      if (!syntax_.has_mask[mask]) continue;
      const auto bits = static_cast<uint64_t>(std::exchange(args_.mask_bits[mask], 0));
      Ints& list = args_.mask_lists[mask];
      list.resize(std::max<size_t>(least_length, std::bit_width(bits)));
      for (size_t i = 0; i < list.size(); ++i) list[i] = static_cast<int64_t>(bits >> i & 1U);
    }
  }

  const Call& call_;
  SliceArgs& args_;
  const Syntax& syntax_;
  ItemSpeller choose_;
  Index items_;
  uint64_t whole_ = 0;  // a bit for each item that keeps its axis as it is
  Ints* strides_ = nullptr;
};

bool has_words_for(const Selection& selection, const Call& call) {
  const Grammar& grammar = grammar_of(call.dialect);
  if (std::ssize(call.shape) < grammar.min_rank || selection.size() > 60) return false;
  const bool reshapes = grammar.reshapes && selection.size() > call.shape.size();
  const std::array<bool, 3> has_kind{true, grammar.picks, grammar.new_axes || reshapes};
  const int64_t least_step = grammar.backward ? INT64_MIN : 1, least_count = grammar.empty || reshapes ? 0 : 1;
  return std::ranges::all_of(selection, [&](const Cut& cut) {
    return has_kind[ordinal(cut.kind)] && cut.step >= least_step && cut.count >= least_count;
  });
}

}  // namespace

bool spell(const Selection& selection, Call& call, Rng* rng) {
  if (!has_words_for(selection, call)) return false;

  Speller speller(selection, call, rng);
  switch (descriptor_of(call.dialect).entries) {
    case Entries::kIndex:
      return speller.as_index();
    case Entries::kMaskedLists:
      return speller.as_masked_lists();
    case Entries::kMaskedAxes:
      return speller.as_masked_axes();
    case Entries::kNamedAxes:
      return speller.as_named_axes();
    case Entries::kEveryAxis:
      return speller.as_every_axis();
    case Entries::kInnermostFirst:
      return speller.as_innermost_first();
  }
  return false;
}

Selection with_plain_steps(Selection selection) {
  for (Cut& cut : selection) {
    if (cut.count <= 1) cut.step = 1;
  }
  return selection;
}

void respell(const Selection& selection, Dialect dialect, Rng* rng, Call& call) {
  Call other = call;
  other.dialect = dialect;
  other.slice = {.int32_indices = dialect == call.dialect && call.slice.int32_indices};
  if (spell(selection, other, rng)) call = std::move(other);
}

}  // namespace slicecheck
