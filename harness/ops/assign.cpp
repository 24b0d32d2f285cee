// Assign.
#include <algorithm>

#include "harness/generate/edit.h"
#include "harness/generate/enumeration.h"
#include "harness/generate/geometry.h"
#include "harness/generate/refit.h"
#include "harness/generate/speller.h"
#include "harness/generate/value_tensor.h"
#include "harness/generate/variation.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

// The others take a value of just the slice's shape, and only forward ranges.
bool is_like_numpy(Dialect dialect) { return dialect != Dialect::kCann && dialect != Dialect::kStablehlo; }

// Writes the slice, if the dialect's assignment has words for it.
bool spell_target(const Selection& selection, Call& call, Rng* rng) {
  if (is_like_numpy(call.dialect)) return spell(selection, call, rng);
  const bool is_window = call.dialect == Dialect::kStablehlo;
  // StridedSliceAssignV2 has the lists of ONNX, but must name its axes if it leaves one out.
  Call forward{.dialect = is_window ? call.dialect : Dialect::kOnnx, .shape = call.shape};
  forward.slice.end_is_size = is_window;
  if (!spell(selection, forward, rng)) return false;
  SliceArgs& args = call.slice = is_window ? SliceArgs{.begin = forward.slice.begin} : forward.slice;
  if (is_window) return forward.slice.end_is_size;
  if (args.begin.empty() && rng != nullptr) return spell_target(selection, call, nullptr);
  if (!args.axes && args.begin.size() < call.shape.size()) args.axes = numbers_below(std::ssize(args.begin));
  return true;
}

void spell_alias(const Selection& selection, Call& call, Rng* rng) {
  Call part{.dialect = call.dialect, .shape = call.shape};
  if (spell(selection, part, rng)) call.value = {.index = part.slice.index};
}

// A part of the target with the slice's shape. Most axes stay, so that the two overlap.
Selection draw_alias(Rng& rng, const Call& call, Selection selection) {
  std::vector<std::pair<Cut*, int64_t>> axes;
  for (Cut& cut : selection) {
    if (cut.kind != Cut::Kind::kNewAxis) axes.emplace_back(&cut, call.shape[axes.size()]);
  }
  for (int64_t changes = axes.empty() ? 0 : rng.one_of({1, 1, 1, 1, 2, 2, 3, 0}); changes > 0; --changes) {
    const auto [cut, size] = rng.percent(40) ? axes.back() : rng.from(axes);
    const size_t how = rng.below(100);
    int64_t lowest = lowest_of(*cut), count = cut->count;
    if (count <= 1) cut->step = 1;
    if (how < 40) {
      const int64_t distance = rng.percent(60) ? 1 : rng.between(1, std::max<int64_t>(count, 1));
      lowest += rng.percent(50) ? distance : -distance;
    } else if (how < 60 && grammar_of(call.dialect).backward) {
      cut->step = -cut->step;
    } else if (how < 75) {
      cut->step = rng.between(1, 3);
    } else if (how < 85) {
      lowest = rng.between(0, size);
    } else if (how < 93) {  // one of its own rows, broadcast
      lowest += rng.between(0, count);
      count = std::min<int64_t>(count, 1);
    } else if (const auto [other, other_size] = rng.from(axes);
               other->kind == Cut::Kind::kPick && cut->kind == Cut::Kind::kRange && count <= other_size && size > 0) {
      *other = placed(*cut, count, lowest, other_size);  // a row for a column
      *cut = Cut::pick(rng.between(0, size - 1));
      continue;
    }
    *cut = placed(*cut, count, lowest, size);
  }
  return selection;
}

// Makes one axis of the slice overlap the value's so that the order of the copies matters: a shift either way, or a
// reversal. Returns the value's selection.
Selection draw_shift(Rng& rng, const Call& call, Selection& selection) {
  std::vector<size_t> long_cuts;
  for (size_t i = 0; i < selection.size(); ++i) {
    if (selection[i].count > 2) long_cuts.push_back(i);
  }
  if (long_cuts.empty()) return draw_alias(rng, call, selection);
  const size_t at = rng.percent(40) ? long_cuts.back() : rng.from(long_cuts);
  Selection value = selection;
  Cut &to = selection[at], &from = value[at];
  if (grammar_of(call.dialect).backward && rng.percent(35)) {
    Cut& turned = rng.percent(50) ? to : from;
    turned = Cut::range(turned.start + (turned.count - 1) * turned.step, -turned.step, turned.count);
  } else {
    const int64_t distance = rng.percent(60) ? 1 : rng.between(1, (to.count - 1) / 2);
    to.count = from.count -= distance;
    (rng.percent(50) ? to : from).start += distance * to.step;
  }
  return value;
}

Ints draw_broadcast_shape(Rng& rng, Ints shape) {
  if (rng.percent(15)) return {};
  for (int64_t& size : shape) size = rng.percent(35) ? 1 : size;
  if (rng.percent(40)) {
    shape.erase(shape.begin(), shape.begin() + rng.between(0, std::ssize(shape)));
  } else if (rng.percent(25) && shape.size() < 8) {
    shape.insert(shape.begin(), rng.between(1, 2), 1);
  }
  return shape;
}

void draw_assigned_value(Rng& rng, Call& call, const Selection& selection) {
  call.value = {output_shape(selection)};
  const bool may_alias =
      syntax_of(call.dialect).takes_index() && element_count(call.shape) <= reference::kMaxListedElements;
  if (may_alias && rng.percent(call.dialect == Dialect::kNumpy ? 20 : 15)) {
    const bool is_varied = rng.percent(40);
    return spell_alias(draw_alias(rng, call, selection), call, is_varied ? &rng : nullptr);
  }
  if (is_like_numpy(call.dialect) && rng.percent(40)) call.value.shape = draw_broadcast_shape(rng, call.value.shape);
  if (rng.percent(20)) draw_value_view(rng, call);
}

// What the vendor's operator, or a window, can write of a selection.
Selection as_forward_ranges(Selection selection, Dialect dialect) {
  selection = with_plain_steps(input_cuts(std::move(selection)));
  for (Cut& cut : selection) {
    const bool may_skip = dialect == Dialect::kCann && &cut != &selection.back();
    cut = Cut::range(lowest_of(cut), may_skip ? std::abs(cut.step) : 1, cut.count);
  }
  return selection;
}

void draw_assign(Rng& rng, Call& call, const Sizing& sizing) {
  call.slice.int32_indices = call.dialect == Dialect::kTf && rng.percent(35);
  Selection selection = draw_selection(rng, call, sizing);
  if (!is_like_numpy(call.dialect)) selection = as_forward_ranges(std::move(selection), call.dialect);
  if (call.dialect == Dialect::kNumpy && rng.percent(20)) {
    const Selection value = draw_shift(rng, call, selection);
    if (spell_target(selection, call, &rng)) spell_alias(value, call, rng.percent(40) ? &rng : nullptr);
    return;
  }
  if (spell_target(selection, call, &rng)) draw_assigned_value(rng, call, selection);
}

DrawShares assign_shares(Dialect dialect, const Sizing& /*sizing*/) {
  return {16, 25, dialect == Dialect::kTorch ? 3U : 35U, 4, 10};
}

Call assign_leading(const Call& call) {
  Call forward = forward_slice(call, call.dialect);
  if (call.dialect == Dialect::kStablehlo)
    forward.slice = {.begin = call.slice.begin, .end = call.value.shape, .end_is_size = true};
  return forward;
}

// On each axis the value lies as far from the slice as it did, and runs the same way.
void move_alias(Call& call, const Call& before) {
  const auto selection_of = [](const Call& whole, const Index& index) {
    return reference::resolve({.shape = whole.shape, .slice = {index}}).selection;
  };
  const Selection written = input_cuts(selection_of(before, before.slice.index));
  const Selection read = input_cuts(selection_of(before, *before.value.index));
  Selection selection = selection_of(call, call.slice.index);
  if (written.size() != before.shape.size() || read.size() != written.size() ||
      input_cuts(selection).size() != call.shape.size()) {
    call.value = {};
    return;
  }
  const Origins origins = guess_origins(before.shape, call.shape);
  for (size_t axis = 0; Cut& cut : selection) {
    if (cut.kind == Cut::Kind::kNewAxis) continue;
    const int64_t size = call.shape[axis], origin = origins[axis++];
    if (origin == kAddedAxis) continue;
    Cut own = read[origin];
    if (own.kind == written[origin].kind) own.kind = cut.kind;
    const int64_t count = own.kind == Cut::Kind::kPick ? 1 : own.count == written[origin].count ? cut.count : own.count;
    cut = placed(own, count, lowest_of(cut) + lowest_of(read[origin]) - lowest_of(written[origin]), size);
  }
  call.value = {};
  spell_alias(with_plain_steps(selection), call, nullptr);
}

void refit_assign(Call& call, const Call& leading) {
  const Call before = call;
  take_forward_slice(call, leading);
  if (call.value.index && !reference::resolve(call).valid()) move_alias(call, before);
  if (call.dialect == Dialect::kStablehlo) call.slice = {.begin = leading.slice.begin};
}

void mutate_assign(Rng& rng, Call& call) {
  if (call.dialect == Dialect::kNumpy &&
      rng.percent(call.dtype == Dtype::kBool ? 40 : 4)) {  // an array for one element
    call.slice.index.assign(call.shape.size(), {Item::Kind::kPick, 0});
    call.value = {{1}};
  } else if (call.dialect == Dialect::kStablehlo && rng.percent(50)) {
    if (call.shape.empty() || rng.percent(30)) return call.slice.begin.push_back(0);
    const size_t axis = rng.below(call.shape.size());
    call.value = {call.shape};
    call.value.shape[axis] += 1;
  } else if (call.dialect == Dialect::kStablehlo || (!call.value.index && rng.percent(50))) {
    misshape_value(rng, call);
  } else {
    edit_leading(call, [&](Call& leading) { mutate_slice(rng, leading); });
  }
}

void change_assign(Rng& rng, Call& call) {
  const Ruling slice = reference::resolve(assign_leading(call));
  if (slice.valid() && output_shape(slice.selection).size() <= kMaxRank && rng.percent(50))
    return draw_assigned_value(rng, call, slice.selection);
  edit_leading(call, [&](Call& leading) { change_slice(rng, leading); });
}

void shrink_assign(Shrinker& shrinker) {
  shrinker.shrink_leading();
  shrink_value_tensor(shrinker);
  const Call& call = shrinker.call();
  if (!call.value.index) return;
  for (const Case& simpler : smaller({{.dialect = call.dialect, .shape = call.shape, .slice = {*call.value.index}}})) {
    if (simpler.call.shape == call.shape)
      shrinker.edit([&](Call& other) { other.value.index = simpler.call.slice.index; });
  }
}

bool translate_assign(const Call& from, const Ruling& ruling, Call& to) {
  to.value = from.value;
  return (!to.value.index || syntax_of(to.dialect).takes_index()) &&
         spell_target(with_plain_steps(ruling.selection), to, nullptr);
}

void enumerate_assignments(const SmallScope& scope, Enumeration& all) {
  for (const Call& bare : scope.calls) {
    if (std::ssize(bare.shape) < grammar_of(bare.dialect).min_rank) continue;
    const bool backward = is_like_numpy(bare.dialect) && grammar_of(bare.dialect).backward;
    const auto with_slice = [bare, backward](Digits& digits) {
      Call call = bare;
      Selection selection = choose_ranges(digits, call.shape, backward);
      if (!is_like_numpy(call.dialect)) selection = as_forward_ranges(std::move(selection), call.dialect);
      spell_target(selection, call, nullptr);
      call.value.shape = output_shape(selection);
      return call;
    };
    all.add([with_slice](Digits& digits) {
      Call call = with_slice(digits);
      for (int64_t& size : call.value.shape) size = digits.between(0, 1) == 1 ? 1 : size;
      return call;
    });
    if (!syntax_of(bare.dialect).takes_index()) continue;
    all.add([with_slice, backward](Digits& digits) {
      Call call = with_slice(digits);
      spell_alias(choose_ranges(digits, call.shape, backward), call, nullptr);
      return call;
    });
  }
  all.description.push_back("assignments in " + scope.names +
                            ": every choice of ranges, plainly spelled, with a value of the slice's size or 1 on each "
                            "axis; where the dialect has value_index, also with every such part of the target");
}

Call assign_along_row(Dialect dialect, Dtype dtype, const Row& row) {
  Call call{Op::kAssign, dialect, dtype, kSliceOperation.along_row(Dialect::kNumpy, dtype, row).shape};
  const Cut cut = Cut::range(row.step > 0 ? row.lead : call.shape.back() - 1, row.step, row.length);
  spell_target(is_like_numpy(dialect) ? Selection{cut} : as_forward_ranges({cut}, dialect), call, nullptr);
  call.value.shape = {row.length};
  return call;
}

}  // namespace

const Operation kAssignOperation{draw_assign,
                                 assign_shares,
                                 mutate_assign,
                                 change_assign,
                                 shrink_assign,
                                 translate_assign,
                                 enumerate_assignments,
                                 assign_along_row,
                                 assign_leading,
                                 refit_assign,
                                 70};

}  // namespace slicecheck
