// Draws the chains that optimisers rewrite.
#include <algorithm>
#include <numeric>

#include "harness/generate/enumeration.h"
#include "harness/generate/geometry.h"
#include "harness/generate/speller.h"
#include "harness/model/operations.h"
#include "harness/ops/chain/steps.h"

namespace slicecheck {
namespace {

using enum Step::Kind;

// A chain's answer costs a list for each step, and its faults are in the rewriting, so it stays below the largest
// sizes.
constexpr int64_t kMostChainElements = 1 << 18;

// Each member that makes a step adds it only if the chain stays valid and small, and says whether it did.
class ChainDrawer {
 public:
  ChainDrawer(Rng& rng, Call& call)
      : rng_(rng),
        call_(call),
        shape_(shape_before(call, reference::resolve(call))),
        int32_(syntax_of(call.dialect).index_dtype && rng.percent(30)) {}

  void draw(const Sizing& sizing) {
    const size_t how = rng_.below(100);
    start(sizing, how < 30);
    if (how < 20) {  // slices of a slice
      for (int64_t more = rng_.one_of({1, 1, 1, 2, 3}); more > 0; --more) any_slice();
    } else if (how < 30) {
      any_step();
    } else if (how < 50) {
      move();
      any_slice();
    } else if (how < 65) {
      concat();
    } else if (how < 77) {
      near_identity();
    } else if (how < 88) {
      there_and_back();
    } else {
      for (int64_t more = rng_.between(3, kMaxSteps); more > 0; --more) any_step();
    }
    while (rng_.percent(20)) any_step();
    if (call_.steps.empty() && !slice(whole())) flip();
  }

  bool any_step() { return rng_.percent(45) ? any_slice() : rng_.percent(25) ? concat() : move(); }

 private:
  void start(const Sizing& sizing, bool with_slice) {
    Call first = slice_in_chain(call_, {});
    for (Sizing allowed = sizing;; allowed = {}) {
      first.slice = {};
      if (with_slice) {
        kSliceOperation.draw(rng_, first, allowed);
      } else {
        first.shape = draw_dims(rng_, grammar_of(call_.dialect), width_bytes(call_.dtype), allowed).sizes;
      }
      if (element_count(first.shape) <= kMostChainElements) break;
    }
    shape_ = call_.shape = first.shape;
    first.slice.padding.reset();
    if (with_slice) add({kSlice, {first.slice}});
  }

  bool add(Step step) {
    if (call_.steps.size() == kMaxSteps) return false;
    // A dtype that the dialect lacks is drawn on purpose, and would make every step invalid.
    Call alone{Op::kChain, call_.dialect, Dtype::kFloat32, shape_};
    alone.steps.push_back(std::move(step));
    Ruling ruling = reference::resolve(alone);
    if (!ruling.valid()) return false;
    Ints& shape = ruling.steps.front().shape;
    const int64_t most = std::min(kMostChainElements, std::max<int64_t>(4 * element_count(call_.shape), 2048));
    if (shape.size() > 8 || element_count(shape) > most) return false;
    shape_ = std::move(shape);
    call_.steps.push_back(std::move(alone.steps.front()));
    return true;
  }

  bool add_slices(Step step, const std::vector<Selection>& selections) {
    for (const Selection& selection : selections) {
      Call part = slice_in_chain(call_, shape_, {.int32_indices = int32_});
      if (!spell(selection, part, &rng_)) return false;
      step.slices.push_back(std::move(part.slice));
    }
    return add(std::move(step));
  }
  bool slice(const Selection& selection) { return add_slices({kSlice}, {selection}); }

  int64_t rank() const { return std::ssize(shape_); }
  int64_t some_axis() { return rng_.percent(50) ? rank() - 1 : rng_.between(0, rank() - 1); }
  Selection whole() const {
    Selection selection(shape_.size());
    std::ranges::transform(shape_, selection.begin(), Cut::whole);
    return selection;
  }
  Selection along(int64_t axis, const Cut& cut) const {
    Selection selection = whole();
    selection[axis] = cut;
    return selection;
  }
  static Cut every(int64_t step, int64_t first, int64_t size) {
    return first < size ? Cut::range(first, step, (size - first + step - 1) / step) : Cut::range(0, step, 0);
  }

  // Models most often slice one axis at a time.
  bool any_slice() {
    const Selection selection = draw_selection_within(rng_, slice_in_chain(call_, shape_, {.int32_indices = int32_}));
    if (rank() < 2 || rng_.percent(60)) return slice(selection);
    const int64_t axis = some_axis();
    return slice(along(axis, input_cuts(selection)[axis]));
  }

  // It takes everything, or has all but one of the marks of a slice that does.
  bool near_identity() {
    if (element_count(shape_) == 0 || rank() == 0) return slice(whole());
    const int64_t axis = some_axis(), size = shape_[axis];
    const Cut cut =
        rng_.one_of<Cut>({Cut::whole(size), every(2, 0, size), every(2, 0, size), every(3, 0, size), every(1, 1, size),
                          Cut::range(0, 1, size - 1), Cut::range(size - 1, -1, size), Cut::range(0, size, 1)});
    return slice(along(axis, cut)) || slice(whole());
  }

  bool concat() {
    if (rank() == 0) return false;
    const int64_t axis = some_axis(), size = shape_[axis];
    const size_t how = rng_.below(100);
    std::vector<Selection> parts;
    int64_t joined = axis;
    if (how < 45) {  // split and joined again: in order, or turned as in a rotary embedding
      const int64_t pieces = rng_.one_of({2, 2, 2, 3, 4});
      const bool even = rng_.percent(50);
      for (int64_t from = 0, piece = 1; piece <= pieces; ++piece) {
        const int64_t to = even || piece == pieces ? size * piece / pieces : rng_.between(from, size);
        const int64_t slip = from > 0 && from < to && rng_.percent(15) ? rng_.one_of({-1, 1}) : 0;
        parts.push_back(along(axis, Cut::range(from + slip < to ? from + slip : 0, 1, to - from - slip)));
        from = to;
      }
      if (even && size % pieces == 0 && rng_.percent(25)) joined = some_axis();
    } else if (how < 60) {
      const int64_t step = rng_.one_of({2, 2, 2, 3});
      for (int64_t first = 0; first < step; ++first) parts.push_back(along(axis, every(step, first, size)));
    } else if (how < 75 && rank() >= 2) {  // the Focus stem
      for (const int64_t corner : {0, 1, 2, 3}) {
        Selection& part = parts.emplace_back(whole());
        part[rank() - 2] = Cut::range(corner % 2, 2, shape_[rank() - 2] / 2);
        part[rank() - 1] = Cut::range(corner / 2, 2, shape_[rank() - 1] / 2);
        for (Cut& cut : part) cut.start = cut.count == 0 ? 0 : cut.start;
      }
      joined = rng_.percent(70) ? std::max<int64_t>(rank() - 3, 0) : some_axis();
    } else {
      const Call plain = slice_in_chain(call_, shape_, {.int32_indices = int32_});
      const auto ranges = [&] {
        Selection selection = input_cuts(draw_selection_within(rng_, plain));
        for (Cut& cut : selection) cut.kind = Cut::Kind::kRange;
        return selection;
      };
      const Selection common = rng_.percent(50) ? whole() : ranges();
      parts.assign(rng_.one_of({1, 2, 2, 2, 3, 5}), common);
      for (Selection& part : parts) part[axis] = rng_.percent(20) ? parts.front()[axis] : ranges()[axis];
    }
    if (rng_.percent(45)) rng_.shuffle(parts);
    return add_slices({.kind = kConcat, .axis = joined}, parts);
  }

  bool move() {
    switch (rng_.one_of<Step::Kind>({kTranspose, kTranspose, kPad, kPad, kReshape, kReshape, kExpand, kFlip})) {
      case kTranspose:
        return transpose();
      case kPad:
        return pad();
      case kReshape:
        return reshape();
      case kExpand:
        return expand();
      default:
        return flip();
    }
  }

  bool transpose() {
    Ints order = numbers_below(rank());
    if (rank() > 2 && rng_.percent(40)) {
      std::swap(order[some_axis()], order[rank() - 2]);
    } else if (rng_.percent(40)) {
      std::ranges::reverse(order);
    } else {
      rng_.shuffle(order);
    }
    return add({.kind = kTranspose, .numbers = order});
  }

  bool pad() {
    Step step{.kind = kPad, .lower = Ints(shape_.size()), .upper = Ints(shape_.size())};
    for (int64_t axes = rank() == 0 ? 0 : rng_.one_of({1, 1, 2, 3}); axes > 0; --axes) {
      const int64_t axis = some_axis();
      for (Ints* list : {&step.lower, &step.upper}) (*list)[axis] = rng_.one_of({0, 0, 1, 1, 2, 3});
    }
    return add(std::move(step));
  }

  bool flip() {
    Ints axes = numbers_below(rank());
    rng_.shuffle(axes);
    axes.resize(std::min(rank(), rng_.one_of({1, 1, 1, 2, 8})));
    return add({.kind = kFlip, .numbers = axes});
  }

  // Axes are merged, split, swapped in size, or given a neighbour of size 1.
  bool reshape() {
    Ints shape = shape_;
    for (int64_t changes = rng_.one_of({1, 1, 2, 3}); changes > 0; --changes) {
      const size_t how = shape.empty() ? 9 : rng_.below(10), axis = rng_.below(std::max<size_t>(shape.size(), 1));
      const auto at = shape.begin() + static_cast<ptrdiff_t>(axis);
      if (how < 4 && axis + 1 < shape.size()) {
        shape[axis + 1] *= *at;
        shape.erase(at);
      } else if (how < 8) {
        const int64_t factor = std::gcd(*at, rng_.one_of({2, 3, 4, 6, 10, 14}));
        const int64_t inner = rng_.percent(50) ? factor : std::max<int64_t>(*at / factor, 1);
        shape.insert(at, *at / inner)[1] = inner;
      } else if (how < 9) {
        std::swap(*at, shape.back());
      } else {
        shape.insert(shape.begin() + rng_.between(0, std::ssize(shape)), 1);
      }
    }
    return add({.kind = kReshape, .numbers = shape});
  }

  bool expand() {
    if (rank() > 0 && std::ranges::count(shape_, 1) == 0 && rng_.percent(60)) {
      const int64_t axis = some_axis();
      if (call_.steps.empty()) shape_[axis] = call_.shape[axis] = 1;
      if (shape_[axis] > 1) slice(along(axis, Cut::range(rng_.between(0, shape_[axis] - 1), 1, 1)));
    }
    Ints shape = shape_;
    for (int64_t& size : shape) size = size == 1 && rng_.percent(75) ? rng_.between(2, 4) : size;
    if (shape == shape_ || rng_.percent(25)) shape.insert(shape.begin(), rng_.between(1, 3));
    return add({.kind = kExpand, .numbers = shape});
  }

  // A step and one that undoes it, or nearly; and perhaps a slice between them.
  void there_and_back() {
    const Ints before = shape_;
    const size_t how = rng_.below(100);
    if (how < 45 && pad()) {
      const Ints lower = call_.steps.back().lower;
      Selection crop = whole();
      for (int64_t axis = 0; axis < rank(); ++axis) {
        const int64_t slip = rng_.one_of({0, 0, 0, 0, 1, -1});
        crop[axis] = rng_.percent(50) ? placed({}, before[axis], lower[axis] + slip, shape_[axis])
                                      : placed({}, std::abs(before[axis] + slip), lower[axis], shape_[axis]);
      }
      slice(crop);
    } else if (how < 70 && transpose()) {
      const Ints order = call_.steps.back().numbers;
      Ints back = order;
      for (size_t axis = 0; axis < order.size(); ++axis) back[order[axis]] = static_cast<int64_t>(axis);
      if (rng_.percent(70)) any_slice();
      add({.kind = kTranspose, .numbers = rng_.percent(75) ? back : order});
    } else if (how < 85 && rank() > 0 && element_count(shape_) > 0) {
      const int64_t axis = some_axis();
      for (int turn = 0; turn < 2; ++turn) {
        if (rng_.percent(30) || !slice(along(axis, Cut::range(shape_[axis] - 1, -1, shape_[axis]))))
          add({.kind = kFlip, .numbers = {rng_.percent(80) ? axis : some_axis()}});
        if (rank() != std::ssize(before)) break;
      }
    } else if (reshape()) {
      near_identity();
      add({.kind = kReshape, .numbers = before});
    }
  }

  Rng& rng_;
  Call& call_;
  Ints shape_;  // after the steps so far
  bool int32_;
};

}  // namespace

void draw_chain(Rng& rng, Call& call, const Sizing& sizing) { ChainDrawer(rng, call).draw(sizing); }

void draw_further_step(Rng& rng, Call& call) { ChainDrawer(rng, call).any_step(); }

}  // namespace slicecheck
