#include "harness/generate/variation.h"

#include <algorithm>

#include "harness/generate/edit.h"
#include "harness/generate/geometry.h"
#include "harness/generate/speller.h"

namespace slicecheck {
namespace {

int64_t draw_dim(Rng& rng) { return rng.percent(75) ? rng.between(1, 6) : rng.between(7, 40); }

void insert_dim(Call& call, size_t axis, int64_t dim) {
  const auto place = static_cast<ptrdiff_t>(axis);
  if (call.view) {
    const int64_t span = std::min(buffer_elements(input_layout(call)), kMaxViewStride);
    call.view->strides.insert(call.view->strides.begin() + place, span);
  }
  call.shape.insert(call.shape.begin() + place, dim);
}

// A whole axis before the others, which keep the words that they have.
void add_first_axis(Call& call, int64_t dim) {
  insert_dim(call, 0, dim);
  SliceArgs& args = call.slice;
  if (!has_slice(call.op)) return;
  if (!args.index.empty()) args.index.insert(args.index.begin(), Item{});
  for (int64_t& bits : args.mask_bits) bits = static_cast<int64_t>(static_cast<uint64_t>(bits) << 1U);
  for (Ints& list : args.mask_lists) list.insert(list.begin(), list.empty() ? 0 : 1, 0);
  if (args.axes) {
    for (int64_t& axis : *args.axes) axis += axis >= 0 && axis < INT64_MAX ? 1 : 0;
  } else if (!args.begin.empty()) {
    args.begin.insert(args.begin.begin(), 0);
    args.end.insert(args.end.begin(), dim);
    if (args.strides) args.strides->insert(args.strides->begin(), 1);
  }
}

// Makes `size` that of an axis with room for it.
Cut draw_cut(Rng& rng, int64_t& size) {
  const int64_t count = draw_dim(rng), step = rng.one_of({1, 1, 1, 2, 3, 4}), low = rng.one_of({0, 0, 1, 2, 5});
  size = low + (count - 1) * step + 1 + rng.one_of({0, 0, 1, 3});
  return rng.percent(30) ? Cut::range(low + (count - 1) * step, -step, count) : Cut::range(low, step, count);
}

// Changes what a valid slice selects, or nothing, and spells that anew.
void reselect(Rng& rng, Call& call) {
  const Ruling ruling = reference::resolve(call);
  if (!ruling.valid()) return;
  Call other = call;
  Selection selection = ruling.selection;
  const size_t how = rng.below(10), at = rng.below(selection.size() + 1);
  const auto place = selection.begin() + static_cast<ptrdiff_t>(at);
  const size_t axis =
      at - std::count_if(selection.begin(), place, [](const Cut& cut) { return cut.kind == Cut::Kind::kNewAxis; });
  int64_t size = 0;
  if (how < 4 && axis <= other.shape.size()) {
    selection.insert(place, draw_cut(rng, size));
    insert_dim(other, axis, size);
  } else if (how < 7 && at < selection.size() && axis < other.shape.size() && place->kind == Cut::Kind::kRange) {
    if (const int64_t more = draw_dim(rng); rng.percent(60) && magnitude(place->step) < 64 && place->count > 0) {
      other.shape[axis] += more * std::abs(place->step);
      *place = Cut::range(place->start - more * std::min<int64_t>(place->step, 0), place->step, place->count + more);
    } else {
      *place = draw_cut(rng, other.shape[axis]);
    }
    if (other.view) other.view->offset = std::max(other.view->offset, least_offset(other.shape, other.view->strides));
  }
  other.slice = {.int32_indices = call.slice.int32_indices};
  if (spell(selection, other, rng.percent(50) ? &rng : nullptr)) call = std::move(other);
}

void lengthen_axis(Rng& rng, Call& call) {
  int64_t& dim = call.shape[rng.below(call.shape.size())];
  dim += draw_dim(rng);
  if (call.view) call.view->offset = std::max(call.view->offset, least_offset(call.shape, call.view->strides));
}

void change_once(Rng& rng, Case& c, const std::vector<Dtype>& dtypes) {
  Call& call = c.call;
  const size_t how = rng.below(100);
  if (!has_room(call, kMaxEntries / 2) || call.shape.size() >= kMaxRank || how < 40) {
    c = draw_sibling(rng, std::move(c), dtypes);
  } else if (how < 48) {
    edit_leading(call, [&](Call& leading) { add_first_axis(leading, draw_dim(rng)); });
  } else if (how < 56) {
    edit_leading(call, [&](Call& leading) { insert_dim(leading, leading.shape.size(), draw_dim(rng)); });
  } else if (how < 66 && !call.shape.empty()) {
    edit_leading(call, [&](Call& leading) { lengthen_axis(rng, leading); });
  } else if (how < 70 && !call.view) {
    operation_of(call.op).mutate(rng, call);
  } else if (how < 73) {
    c.data.values = c.data.values == Values::kBits ? Values::kPlain : Values::kBits;
  } else if (how < 78 || has_scalar(call.op)) {
    call.dtype = rng.from(dtypes);
  } else {
    edit_leading(call, [&](Call& leading) { reselect(rng, leading); });
  }
}

}  // namespace

Case draw_neighbour(Rng& rng, const Case& c, const std::vector<Dtype>& dtypes) {
  Case other{c.call, c.data.seeded()};
  for (int64_t changes = rng.between(1, 3); changes > 0; --changes) {
    change_once(rng, other, dtypes);
    if (!has_parts_in_limits(other.call)) return {c.call, c.data.seeded()};
  }
  return other;
}

}  // namespace slicecheck
