#include "harness/generate/geometry.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "harness/generate/item_speller.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

class CutDrawer {
 public:
  CutDrawer(Rng& rng, const Call& call)
      : rng_(rng), grammar_(grammar_of(call.dialect)), int32_(has_int32_indices(call)) {}

  // A non-empty cut of an axis of the given size.
  Cut inside(int64_t size) {
    const size_t kind = rng_.below(100);
    if (kind < 28) return Cut::whole(size);
    if (kind < 38 && grammar_.picks) return Cut::pick(rng_.between(0, size - 1));
    if (kind >= 96) {
      const int64_t step = huge_step(size);
      return directed(size, rng_.between(0, size - 1), step, 1);
    }
    const int64_t step = rng_.percent(50) ? 1 : rng_.between(2, rng_.percent(70) ? 3 : size + 2);
    const int64_t low = rng_.percent(55) ? 0 : rng_.between(0, size - 1), most = (size - 1 - low) / step + 1;
    return directed(size, low, step, rng_.percent(65) ? most : rng_.between(1, most));
  }

  // A cut of `size` elements. Makes `size` that of an axis with room for them, at most `growth` times as long.
  Cut around(int64_t& size, int64_t& growth) {
    const int64_t count = size;
    int64_t step = rng_.percent(86)   ? rng_.one_of({1, 1, 1, 1, 1, 2, 2, 3, 4})
                   : rng_.percent(50) ? rng_.one_of({8, 16, 16, 17})
                                      : rng_.between(5, 17);
    if (step > growth) step = 1;
    growth /= step;
    const int64_t margin = std::min<int64_t>(count, rng_.percent(80) ? 9 : 66);
    const int64_t low = rng_.percent(50) ? 0 : rng_.between(1, margin);
    size = low + (count - 1) * step + 1 + (rng_.percent(50) ? 0 : rng_.between(1, std::max(margin, step)));
    return directed(size, low, step, count);
  }

  // A cut of `size` elements that leaves a gap, so that the axis merges with no other. Sets `size` as around() does.
  Cut rough(int64_t& size) {
    const int64_t count = size, step = rng_.percent(30) ? 2 : 1, low = step == 1 ? rng_.between(0, 1) : 0;
    size = step == 1 ? count + 1 : 2 * count - 1;
    return directed(size, low, step, count);
  }

  // A few elements of a long axis: far apart, or together and far from one end.
  Cut sparse(int64_t size) {
    const int64_t count = rng_.between(2, 4), longest = (size - 1) / (count - 1);
    const int64_t step = rng_.percent(50) ? 1 : rng_.percent(50) ? longest : rng_.between(1, longest);
    const int64_t room = size - 1 - (count - 1) * step;
    return directed(size, rng_.percent(50) ? room : rng_.percent(50) ? 0 : rng_.between(0, room), step, count);
  }

  Cut nothing() {
    const int64_t step = rng_.one_of({1, 1, 2, 3});
    return Cut::range(0, grammar_.backward && rng_.percent(40) ? -step : step, 0);
  }

 private:
  // InfiniTensor is specified only while end - start + step fits int32.
  int64_t huge_step(int64_t size) { return draw_huge(rng_, int32_) - (grammar_.clamps_below ? 0 : size); }

  Cut directed(int64_t size, int64_t low, int64_t step, int64_t count) {
    const bool reaches_low = grammar_.wraps || low > 0;  // clDNN has no way to say "past element 0"
    if (!grammar_.backward || !reaches_low || !rng_.percent(40)) return Cut::range(low, step, count);
    const bool to_minimum = step > size && (step == INT32_MAX || step == INT64_MAX) && rng_.percent(50);
    return Cut::range(low + (count - 1) * step, to_minimum ? -step - 1 : -step, count);
  }

  Rng& rng_;
  const Grammar& grammar_;
  bool int32_;
};

Selection draw_reshape(Rng& rng, Ints& shape) {
  const auto mask = rng.one_of<uint32_t>({0b1, 0b11, 0b111, 0b1111, 0b10, 0b101, 0b110, 0b1001});  // the palindromes
  Selection selection;
  shape.clear();
  for (uint32_t i = 0; i < 4; ++i) {
    const bool inserted = (mask >> i & 1U) != 0;
    if (!inserted) shape.push_back(rng.between(1, 5));
    selection.push_back(inserted ? Cut::new_axis() : Cut::whole(shape.back()));
  }
  selection.resize(selection.size() + std::popcount(mask), Cut::pick(0));
  shape.resize(4, 1);
  return selection;
}

}  // namespace

Selection draw_selection(Rng& rng, Call& call, const Sizing& sizing) {
  const Grammar& grammar = grammar_of(call.dialect);
  if (grammar.reshapes && rng.percent(8)) return draw_reshape(rng, call.shape);
  Dims dims = draw_dims(rng, grammar, width_bytes(call.dtype), sizing);
  Ints& shape = call.shape = std::move(dims.sizes);

  CutDrawer drawer(rng, call);
  Selection selection;
  selection.reserve(shape.size() + 3);
  const int64_t elements = element_count(shape);
  int64_t growth = elements <= 2048 || (elements <= 70'000 && sizing.slow_calls) ? 17 : 4;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    using enum Dims::Use;
    const Dims::Use use = dims.uses[axis];
    selection.push_back(use == kAny     ? drawer.inside(shape[axis])
                        : use == kTaken ? drawer.around(shape[axis], growth)
                        : use == kRough ? drawer.rough(shape[axis])
                                        : drawer.sparse(shape[axis]));
  }

  if (grammar.empty && !shape.empty() && rng.percent(elements < 4096 ? 10 : 1)) {
    const size_t axis = rng.below(shape.size());
    selection[axis] = drawer.nothing();
    if (rng.percent(40)) shape[axis] = 0;
  }
  if (descriptor_of(call.dialect).entries == Entries::kInnermostFirst &&
      rng.percent(10)) {  // leading 1s do not count towards its rank
    const size_t ones = rng.below(4) + 1;
    shape.insert(shape.begin(), ones, 1);
    selection.insert(selection.begin(), ones, Cut::whole(1));
  }
  for (int added = 0; grammar.new_axes && added < 3 && rng.percent(25); ++added) {
    selection.insert(selection.begin() + rng.between(0, std::ssize(selection)), Cut::new_axis());
  }
  return selection;
}

Selection draw_selection_within(Rng& rng, const Call& call) {
  const Grammar& grammar = grammar_of(call.dialect);
  CutDrawer drawer(rng, call);
  Selection selection;
  for (const int64_t size : call.shape)
    selection.push_back(size == 0 || (grammar.empty && rng.percent(2)) ? drawer.nothing() : drawer.inside(size));
  if (grammar.new_axes && rng.percent(15))
    selection.insert(selection.begin() + rng.between(0, std::ssize(selection)), Cut::new_axis());
  return selection;
}

reference::View draw_view(Rng& rng, const Ints& shape, ViewKinds kinds) {
  Ints order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  const bool transposed = shape.size() > 1 && rng.percent(12);  // and otherwise dense
  if (transposed) {
    std::swap(order[0], order[rng.percent(70) ? 1 : shape.size() - 1]);
    kinds = {};
  } else if (rng.percent(25)) {
    rng.shuffle(order);
  }

  reference::View view{.strides = Ints(shape.size())};
  // Each gap can double the buffer. Sometimes there is one on every axis, so that none merge.
  const bool all_gaps = !transposed && element_count(shape) <= 1024 && rng.percent(12);
  int64_t pitch = 1, gaps_left = transposed ? 0 : 2;
  for (const int64_t axis : order) {
    if (all_gaps) {
      pitch += pitch > 1 || rng.percent(50) ? 1 : 0;
    } else if (gaps_left > 0 && rng.percent(35)) {
      const int64_t packed = pitch;
      pitch += rng.between(1, pitch == 1 ? 3 : std::min<int64_t>(pitch, 17));
      if (packed > 8 && rng.percent(25)) pitch = (pitch + 15) / 16 * 16;  // an aligned pitch
      --gaps_left;
    }
    int64_t stride = pitch;
    if (kinds.overlapping && rng.percent(35)) {
      stride = rng.percent(60) ? 0 : rng.between(1, pitch);
    } else {
      pitch *= std::max<int64_t>(shape[axis], 1);
    }
    view.strides[axis] = kinds.backward && rng.percent(40) ? -stride : stride;
  }
  view.offset = least_offset(shape, view.strides) + (rng.percent(60) ? rng.between(1, 17) : 0);
  return view;
}

}  // namespace slicecheck
