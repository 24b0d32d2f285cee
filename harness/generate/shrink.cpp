#include "harness/generate/shrink.h"

#include <algorithm>

#include <cmath>
#include <utility>

#include "harness/generate/edit.h"
#include "harness/generate/fill_value.h"
#include "harness/generate/geometry.h"
#include "harness/generate/speller.h"
#include "harness/model/dialects.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

using reference::Number;

// Numbers from `goal` towards `value`, in halving steps, without `value` itself.
Ints towards(int64_t value, int64_t goal) {
  Ints steps;
  for (__int128 gap = static_cast<__int128>(value) - goal; gap != 0; gap /= 2)
    steps.push_back(static_cast<int64_t>(value - gap));
  return steps;
}

void erase_axis(Call& call, size_t axis) {
  erase_at(call.shape, axis);
  if (call.view) erase_at(call.view->strides, axis);
}

class Shrinker {
 public:
  explicit Shrinker(const Case& c)
      : call_(c.call),
        ruling_(reference::resolve(call_)),
        limit_(complexity(c)),
        base_{.call = call_, .data = c.data, .labels = c.labels} {}

  std::vector<Case> run() {
    if (call_.op == Op::kSlice && ruling_.valid()) shrink_selection();
    shrink_shape();
    if (call_.view) shrink_view(*call_.view);
    if (call_.op == Op::kSlice) {
      shrink_entries();
      shrink_masks();
      shrink_numbers();
    } else {
      shrink_value();
    }
    for (const Data& data : {Data{}, Data{.values = base_.data.values}, Data{.values = Values::kZeros}}) {
      if (base_.data != Data{}) keep({.call = call_, .data = data, .labels = base_.labels});
    }

    std::ranges::stable_sort(found_, {}, &std::pair<Complexity, Case>::first);
    std::vector<Case> cases;
    for (auto& [key, c] : found_) {
      if (cases.empty() || cases.back() != c) cases.push_back(std::move(c));
    }
    return cases;
  }

 private:
  void keep(Case c) {
    const Ruling ruling = reference::resolve(c.call);
    if (c.call.view && buffer_elements(input_layout(c.call)) * width_bytes(c.call.dtype) > kMaxTensorBytes) return;
    if (ruling.validity != ruling_.validity || (!ruling.valid() && ruling.rule.label != ruling_.rule.label)) return;
    if (adds_dispute(ruling_, ruling)) return;
    if (const Complexity key = complexity(c, ruling); key < limit_) found_.emplace_back(key, std::move(c));
  }

  // How far the view lies from its buffer's start.
  int64_t view_margin() const {
    return call_.view ? std::max<int64_t>(0, call_.view->offset - least_offset(call_.shape, call_.view->strides)) : 0;
  }

  void offer(Call call) {
    if (call.view) call.view->offset = least_offset(call.shape, call.view->strides) + view_margin();
    Case c{.call = std::move(call), .data = base_.data, .labels = base_.labels};
    if (c.call.shape != call_.shape) c.data.bytes.reset();
    keep(std::move(c));
  }

  template <class Change>
  void edit(Change change) {
    Call call = call_;
    change(call);
    offer(std::move(call));
  }

  // Changes what is selected, and spells the result plainly.
  template <class Change>
  void respell(Change change) {
    Call call = call_;
    Selection selection = ruling_.selection;
    change(call, selection);
    call.slice = {.int32_indices = call_.slice.int32_indices, .end_is_size = call_.slice.end_is_size};
    if (!spell(selection, call)) return;
    call.slice.padding = call_.slice.padding;
    offer(std::move(call));
  }

  void shrink_selection() {
    respell([](Call&, Selection&) {});
    size_t axis = 0;
    for (size_t i = 0; i < ruling_.selection.size(); ++i) {
      const Cut cut = ruling_.selection[i];
      const bool is_new = cut.kind == Cut::Kind::kNewAxis;
      respell([&](Call& call, Selection& selection) {
        erase_at(selection, i);
        if (!is_new) erase_axis(call, axis);
      });
      if (!is_new) shrink_cut(i, axis++, cut);
    }
    if (reference::element_count(call_.shape) > 16) rearrange();
  }

  // A threshold on a total or on a pitch holds every axis up while they are shrunk one at a time. So neighbouring axes
  // become one; and where little of the input is taken, it becomes a view of just that.
  void rearrange() {
    Selection cuts = ruling_.selection;
    std::erase_if(cuts, [](const Cut& cut) { return cut.kind == Cut::Kind::kNewAxis; });
    if (cuts.size() != call_.shape.size() || std::ranges::count(cuts, 0, &Cut::count) > 0) return;
    for (size_t axis = 1; axis < cuts.size() && !call_.view; ++axis) {
      const int64_t count = cuts[axis - 1].count * cuts[axis].count, size = call_.shape[axis - 1] * call_.shape[axis];
      const int64_t step = cuts[axis].count > 1 ? cuts[axis].step : 1, span = (count - 1) * std::abs(step);
      for (const int64_t side : {span + 1, size}) {
        if (span >= side || side > size) continue;
        respell([&](Call& call, Selection& selection) {
          selection = cuts;
          selection[axis] = Cut::range(step > 0 ? 0 : span, step, count);
          call.shape[axis] = side;
          erase_at(selection, axis - 1);
          erase_axis(call, axis - 1);
        });
      }
    }
    const reference::Layout taken = selected_layout(input_layout(call_), cuts);
    as_view(taken);
    for (size_t axis = 0; axis < taken.axes.size(); ++axis) {
      const auto [size, stride] = taken.axes[axis];
      for (int64_t side = 2; side < size; side = 2 * side - 1) {  // fewer elements over the same span
        reference::Layout thinner = taken;
        thinner.axes[axis] = {side, stride * ((size + side - 3) / (side - 1))};
        as_view(thinner);
      }
    }
  }

  // A view is harder to read, so it has to save much, unless there is one already.
  void as_view(const reference::Layout& layout) {
    Call call = call_;
    call.shape.clear();
    call.view = {0, {}};
    Selection selection;
    for (const auto [size, stride] : layout.axes) {
      if (std::abs(stride) > kMaxViewStride) return;
      call.shape.push_back(size);
      call.view->strides.push_back(size > 1 ? stride : 1);
      selection.push_back(Cut::whole(size));
    }
    const int64_t before = reference::element_count(call_.shape);
    if (!call_.view && (before < 256 || 4 * reference::element_count(call.shape) > before)) return;
    call.slice = {.int32_indices = call_.slice.int32_indices};
    if (spell(selection, call)) offer(std::move(call));
  }

  void shrink_cut(size_t i, size_t axis, const Cut& cut) {
    const auto replace = [&](int64_t size, Cut other) {
      respell([&](Call& call, Selection& selection) {
        call.shape[axis] = size;
        selection[i] = other;
      });
    };
    const int64_t size = call_.shape[axis];
    for (const int64_t side : {int64_t{1}, int64_t{2}, cut.count, size}) replace(side, Cut::whole(side));
    if (cut.count == 0) return;

    // The axis is rebuilt around the cut, with margins before and after it.
    const auto span = [](int64_t step, int64_t count) { return count > 1 ? (count - 1) * std::abs(step) : 0; };
    const auto rebuild = [&](int64_t before, int64_t step, int64_t count, int64_t after) {
      replace(before + span(step, count) + 1 + after,
              {cut.kind, step > 0 ? before : before + span(step, count), step, count});
    };
    const int64_t before = cut.step > 0 ? cut.start : cut.start - span(cut.step, cut.count);
    const int64_t after = size - 1 - before - span(cut.step, cut.count);
    Ints counts = towards(cut.count, 1);
    // A fault at a vector's tail or at one remainder skips most lengths, so halving alone would stop early.
    for (int64_t count = 2; count < std::min<int64_t>(cut.count, 70); ++count) counts.push_back(count);
    for (int64_t block = 2; block < cut.count; block *= 2)
      counts.insert(counts.end(), {block, block + 1, cut.count - block});
    for (const int64_t count : counts) rebuild(before, cut.step, count, after);
    rebuild(0, cut.step, cut.count, 0);
    for (const int64_t margin : towards(before, 0)) rebuild(margin, cut.step, cut.count, after);
    for (const int64_t margin : towards(after, 0)) rebuild(before, cut.step, cut.count, margin);
    for (const int64_t step : towards(cut.step, cut.step > 0 ? 1 : -1)) rebuild(before, step, cut.count, after);
    if (cut.step < 0 && cut.step != INT64_MIN) rebuild(before, -cut.step, cut.count, after);
  }

  // Shortens or removes an axis and keeps the spelling, in case the fault lies there.
  void shrink_shape() {
    const size_t entries = entry_count(call_.slice);
    for (size_t axis = 0; axis < call_.shape.size(); ++axis) {
      const int64_t size = call_.shape[axis];
      Ints sides = towards(size, 1);
      for (int64_t side = 2; side < std::min<int64_t>(size, call_.op == Op::kFill ? 70 : 4); ++side)
        sides.push_back(side);
      for (const int64_t side : sides) {
        edit([&](Call& call) { call.shape[axis] = side; });
        edit([&](Call& call) {  // bounds near the far end follow it
          call.shape[axis] = side;
          for_each_number(call.slice, [&](int64_t& number, Role role, size_t /*entry*/) {
            const bool follows = (role == Role::kBegin || role == Role::kEnd) &&
                                 magnitude(number) >= static_cast<uint64_t>(std::max(size - 1, size - side + 1)) &&
                                 magnitude(number) <= static_cast<uint64_t>(size + 2);
            if (follows) number += number > 0 ? side - size : size - side;
          });
        });
      }
      if (call_.op == Op::kFill && axis > 0) {
        edit([&](Call& call) {
          call.shape[axis] *= call.shape[axis - 1];
          erase_axis(call, axis - 1);
        });
      }
      for (size_t entry = 0; entry <= entries; ++entry)
        edit([&](Call& call) { erase_axis_and_entry(call, axis, entry); });
    }
  }

  // An `entry` past the last removes none.
  static void erase_axis_and_entry(Call& call, size_t axis, size_t entry) {
    SliceArgs& args = call.slice;
    const int64_t rank = std::ssize(call.shape), gone = static_cast<int64_t>(axis);
    if (args.axes || entry < entry_count(args)) erase_mask_position(args, args.axes ? axis : entry);
    erase_entry(args, entry);
    erase_axis(call, axis);
    for_each_number(args, [&](int64_t& named, Role role, size_t /*entry*/) {
      if (role == Role::kAxis) named += named > gone ? -1 : named < gone - rank ? 1 : 0;
    });
  }

  void shrink_view(const reference::View& view) {
    edit([](Call& call) { call.view.reset(); });
    const auto replace = [&](Ints strides, int64_t margin) {
      Case c = base_;
      c.call.view = {least_offset(call_.shape, strides) + margin, std::move(strides)};
      keep(std::move(c));
    };
    const int64_t margin = view_margin();
    for (const int64_t less : towards(margin, 0)) replace(view.strides, less);
    for (size_t axis = 0; axis < view.strides.size(); ++axis) {  // half the elements, twice as far apart
      if (call_.shape[axis] < 3 || std::abs(view.strides[axis]) > kMaxViewStride / 2) continue;
      edit([&](Call& call) {
        call.shape[axis] = call.shape[axis] / 2 + 1;
        call.view->strides[axis] *= 2;
      });
    }
    for (size_t axis = 0; axis < view.strides.size(); ++axis) {
      const int64_t stride = view.strides[axis];
      Ints others = towards(stride, stride < 0 ? -1 : 1);
      others.push_back(std::abs(stride));
      for (const int64_t other : others) {
        Ints strides = view.strides;
        strides[axis] = other;
        replace(std::move(strides), margin);
      }
    }
  }

  void shrink_entries() {
    const SliceArgs& args = call_.slice;
    for (size_t entry = 0; entry < entry_count(args); ++entry) {
      edit([&](Call& call) { erase_entry(call.slice, entry); });
      edit([&](Call& call) {
        erase_entry(call.slice, entry);
        erase_mask_position(call.slice, entry);
      });
    }
    for (size_t i = 0; i < args.index.size(); ++i) {
      edit([&](Call& call) { call.slice.index[i] = {}; });
      if (args.index[i].kind != Item::Kind::kRange) continue;
      for (const auto part : {&Item::begin, &Item::end, &Item::step})
        edit([&](Call& call) { (call.slice.index[i].*part).reset(); });
    }
    if (!syntax_of(call_.dialect).strides_required) edit([](Call& call) { call.slice.strides.reset(); });
    edit([](Call& call) { call.slice.axes.reset(); });
    edit([](Call& call) { call.slice.padding.reset(); });
    edit([](Call& call) { call.slice.int32_indices = false; });
  }

  void shrink_masks() {
    for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
      const auto bits = static_cast<uint64_t>(call_.slice.mask_bits[mask]);
      for (uint64_t rest = bits; rest != 0; rest &= rest - 1) {
        const uint64_t lowest = rest & (0 - rest);
        for (const uint64_t fewer : {bits - lowest, bits - rest})
          edit([&](Call& call) { call.slice.mask_bits[mask] = static_cast<int64_t>(fewer); });
      }
      for (size_t i = 0; i < call_.slice.mask_lists[mask].size(); ++i) {
        edit([&](Call& call) { call.slice.mask_lists[mask].resize(i); });
        edit([&](Call& call) { call.slice.mask_lists[mask][i] = 0; });
      }
    }
  }

  void shrink_numbers() {
    for_each_number(call_.slice, [&](int64_t number, Role role, size_t entry) {
      Ints others{0, 1, -1, 2, -2};
      if (magnitude(number) <= 1U << 24) {
        for (const int64_t other : towards(number, 0)) others.push_back(other);
      } else {  // a sentinel stays recognisable
        for (const int64_t other :
             {int64_t{100}, int64_t{1} << 24, int64_t{INT32_MAX}, int64_t{1} << 32, int64_t{1} << 62})
          others.push_back(number < 0 ? -other : other);
      }
      if (role == Role::kAxis && number < 0) others.push_back(number + std::ssize(call_.shape));
      for (const int64_t other : others) {
        edit([&](Call& call) {
          for_each_number(call.slice, [&](int64_t& target, Role its_role, size_t its_entry) {
            if (its_role == role && its_entry == entry && target == number) target = other;
          });
        });
      }
    });
  }

  void shrink_value() {
    const Number value = decode(call_.fill.value_dtype, call_.fill.value);
    std::vector<Number> values{{1},
                               {2},
                               {-1},
                               {0},
                               {0.5},
                               {value.re},
                               {1, value.im},
                               {std::fabs(value.re), value.im},
                               {value.re / 2, value.im},
                               {std::trunc(value.re), value.im}};
    if (std::isfinite(value.re) && value.re != 0) {
      const int exponent = std::ilogb(value.re);
      values.push_back({std::scalbn(value.re, -exponent), value.im});
      for (int digits = 0; digits < 53; digits += 1 + digits / 4) {
        values.push_back(
            {std::scalbn(std::trunc(std::scalbn(value.re, digits - exponent)), exponent - digits), value.im});
      }
    }
    const auto replace = [&](Dtype dtype, Number other) {
      if (const std::optional<Element> held = hold(dtype, other))
        edit([&](Call& call) { call.fill = {dtype, *held, call_.fill.value_shape}; });
    };
    for (const Number other : values) replace(call_.fill.value_dtype, other);
    for (const Dtype dtype : {Dtype::kInt64, Dtype::kFloat64, Dtype::kComplex128}) replace(dtype, value);
    edit([](Call& call) { call.fill.value_shape.reset(); });
  }

  const Call& call_;
  Ruling ruling_;
  Complexity limit_;
  Case base_;
  std::vector<std::pair<Complexity, Case>> found_;
};

}  // namespace

bool adds_dispute(const Ruling& before, const Ruling& after) {
  const auto is_new = [&](std::string_view label) {
    return !before.disputed || (label != before.rule.label && std::ranges::count(before.also_disputed, label) == 0);
  };
  return after.disputed && (is_new(after.rule.label) || std::ranges::any_of(after.also_disputed, is_new));
}

std::vector<Case> smaller(const Case& c) { return Shrinker(c).run(); }

}  // namespace slicecheck
