#include "harness/generate/item_speller.h"

#include <algorithm>

#include "harness/model/dialects.h"

namespace slicecheck {

int64_t draw_huge(Rng& rng, bool int32) {
  if (int32 || rng.percent(35))
    return rng.one_of({INT32_MAX, INT32_MAX, INT32_MAX - 1, 1'000'000'000, 1 << 30, 1 << 24});
  constexpr int64_t k32 = int64_t{1} << 32;
  return rng.one_of({INT64_MAX, INT64_MAX, INT64_MAX - 1, int64_t{1} << 62, k32 / 2, k32 - 1, k32, k32 + 1});
}

ItemSpeller::ItemSpeller(Dialect dialect, bool int32, Rng* rng)
    : grammar_(grammar_of(dialect)), takes_index_(syntax_of(dialect).takes_index()), int32_(int32), rng_(rng) {}

int64_t ItemSpeller::position(int64_t at, int64_t size) {
  return grammar_.wraps ? at - size * int64_t{sometimes(35)} : at;
}

// In an index `:` is plainer than a number. In lists a number is plainer than a mask.
bool ItemSpeller::leave_open() { return grammar_.open_bounds && (rng_ != nullptr ? rng_->percent(40) : takes_index_); }

// A bound that clamps to the axis's far edge.
int64_t ItemSpeller::above(int64_t size) {
  if (!grammar_.clamps_above || !sometimes(70)) return size;
  return sometimes(50) ? std::max(draw_huge(*rng_, int32_), size) : size + rng_->one_of({1, 1, 2, size + 1, 100});
}

// A bound that is still negative once wrapped. The negated limits become INT32_MIN and INT64_MIN.
int64_t ItemSpeller::below(int64_t size) { return -above(size) - 1; }

Item ItemSpeller::forward(int64_t size, const Cut& cut) {
  Item item{.step = cut.step};
  if (cut.start == 0 && grammar_.clamps_below && sometimes(15)) {
    item.begin = below(size);
  } else if (cut.start == size - 1 && grammar_.late_begin_is_last && sometimes(25)) {
    item.begin = above(size);
  } else if (cut.start > 0 || !leave_open()) {
    item.begin = position(cut.start, size);
  }

  const int64_t last = cut.start + (cut.count - 1) * cut.step, slack = std::min(cut.step, size - last);
  if (last + slack == size && leave_open()) return item;
  const int64_t end = last + between(1, 1, slack);
  item.end = end == size ? above(size) : position(end, size);
  return item;
}

Item ItemSpeller::backward(int64_t size, const Cut& cut) {
  Item item{.step = cut.step};
  const bool may_open = grammar_.wraps;  // clDNN leaves a masked backward bound unspecified
  if (cut.start == size - 1 && grammar_.clamps_above && sometimes(25)) {
    item.begin = above(size);
  } else if (cut.start == 0 && grammar_.early_begin_is_first && sometimes(25)) {
    item.begin = below(size);
  } else if (cut.start < size - 1 || !may_open || !leave_open()) {
    item.begin = position(cut.start, size);
  }

  const int64_t last = cut.start + (cut.count - 1) * cut.step;
  const int64_t slack = -std::max(cut.step, grammar_.wraps ? -last - 1 : -std::max<int64_t>(last, 1));
  if (slack > last && may_open && leave_open()) return item;
  const int64_t end = last - between(1, 1, slack);
  if (end >= 0) {
    item.end = position(end, size);
  } else if (rng_ != nullptr || !grammar_.open_bounds) {
    item.end = below(size);
  }
  return item;
}

Item ItemSpeller::empty(int64_t size, int64_t step) {
  const int64_t edge = step > 0 ? size : size - 1;
  const int64_t least = step < 0 && !grammar_.early_begin_is_first ? -1 : 0;
  const int64_t high = between(0, 0, std::max<int64_t>(edge, 0));
  const int64_t low = grammar_.clamps_below && sometimes(60) ? between(0, least, high) : high;
  const auto bound = [&](int64_t at) {
    if (at < 0 || (at == 0 && step > 0 && grammar_.clamps_below && sometimes(30))) return below(size);
    return at >= size || (at == edge && sometimes(50)) ? above(size) : position(at, size);
  };
  Item item{.begin = bound(step > 0 ? high : low), .end = bound(step > 0 ? low : high), .step = step};
  if (size == 0 && leave_open()) item.begin.reset();
  if (size == 0 && leave_open()) item.end.reset();
  return item;
}

Item ItemSpeller::range(int64_t size, const Cut& cut) {
  Item item = cut.count == 0 ? empty(size, cut.step) : cut.step > 0 ? forward(size, cut) : backward(size, cut);
  if (cut.step == 1 && !sometimes(25)) item.step.reset();
  return item;
}

Item ItemSpeller::spell(int64_t size, const Cut& cut) {
  if (cut.kind == Cut::Kind::kNewAxis) return {.kind = Item::Kind::kNewAxis};
  if (cut.kind == Cut::Kind::kPick) return {.kind = Item::Kind::kPick, .begin = position(cut.start, size)};
  return range(size, cut);
}

}  // namespace slicecheck
