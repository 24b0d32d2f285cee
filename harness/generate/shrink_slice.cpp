#include <algorithm>

#include "harness/generate/edit.h"
#include "harness/generate/shrink.h"
#include "harness/generate/speller.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

class SliceShrinker {
 public:
  explicit SliceShrinker(Shrinker& shrinker) : shrinker_(shrinker) {}

  void run() {
    if (ruling_.valid()) shrink_selection();
    shrinker_.shrink_shape(4);
    shrinker_.shrink_view();
    shrink_entries();
    shrink_masks();
    shrink_numbers();
  }

 private:
  void edit(const auto& change) { shrinker_.edit(change); }

  // Changes what is selected, and spells the result plainly.
  template <class Change>
  void respell(Change change) {
    Call call = call_;
    Selection selection = ruling_.selection;
    change(call, selection);
    call.slice = {.int32_indices = call_.slice.int32_indices, .end_is_size = call_.slice.end_is_size};
    if (!spell(selection, call)) return;
    call.slice.padding = call_.slice.padding;
    shrinker_.offer(std::move(call));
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
    if (element_count(call_.shape) > 16) rearrange();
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
      for (const int64_t dim : {span + 1, size}) {
        if (span >= dim || dim > size) continue;
        respell([&](Call& call, Selection& selection) {
          selection = cuts;
          selection[axis] = Cut::range(step > 0 ? 0 : span, step, count);
          call.shape[axis] = dim;
          erase_at(selection, axis - 1);
          erase_axis(call, axis - 1);
        });
      }
    }
    const reference::Layout taken = selected_layout(input_layout(call_), cuts);
    as_view(taken);
    for (size_t axis = 0; axis < taken.axes.size(); ++axis) {
      const auto [size, stride] = taken.axes[axis];
      for (int64_t dim = 2; dim < size; dim = 2 * dim - 1) {  // fewer elements over the same span
        reference::Layout thinner = taken;
        thinner.axes[axis] = {dim, stride * ((size + dim - 3) / (dim - 1))};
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
    const int64_t before = element_count(call_.shape);
    if (!call_.view && (before < 256 || 4 * element_count(call.shape) > before)) return;
    call.slice = {.int32_indices = call_.slice.int32_indices};
    if (spell(selection, call)) shrinker_.offer(std::move(call));
  }

  void shrink_cut(size_t i, size_t axis, const Cut& cut) {
    const auto replace = [&](int64_t size, Cut other) {
      respell([&](Call& call, Selection& selection) {
        call.shape[axis] = size;
        selection[i] = other;
      });
    };
    const int64_t size = call_.shape[axis];
    for (const int64_t dim : {int64_t{1}, int64_t{2}, cut.count, size}) replace(dim, Cut::whole(dim));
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
    for (int64_t parts = 2; parts < 8 && cut.count > 64; ++parts) counts.push_back(cut.count / parts);  // of tiles
    for (const int64_t count : counts) rebuild(before, cut.step, count, after);
    rebuild(0, cut.step, cut.count, 0);
    for (const int64_t margin : towards(before, 0)) rebuild(margin, cut.step, cut.count, after);
    for (const int64_t margin : towards(after, 0)) rebuild(before, cut.step, cut.count, margin);
    for (const int64_t step : towards(cut.step, cut.step > 0 ? 1 : -1)) rebuild(before, step, cut.count, after);
    if (cut.step < 0 && cut.step != INT64_MIN) rebuild(before, -cut.step, cut.count, after);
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

  Shrinker& shrinker_;
  const Call& call_ = shrinker_.call();
  const Ruling& ruling_ = shrinker_.ruling();
};

}  // namespace

void shrink_slice(Shrinker& shrinker) { SliceShrinker(shrinker).run(); }

}  // namespace slicecheck
