// Spells one cut as an item, in one of the many ways that a dialect allows.
#pragma once

#include <cstdint>
#include <optional>

#include "harness/generate/rng.h"
#include "harness/model/case.h"
#include "harness/model/dialects.h"

namespace slicecheck {

// A positive number at or near a limit of 16, 32 or (unless `int32`) 64 bits.
int64_t draw_huge(Rng& rng, bool int32);

// With no Rng, every choice goes the plainest way.
class ItemSpeller {
 public:
  ItemSpeller(Dialect dialect, bool int32, Rng* rng);

  Item spell(int64_t size, const Cut& cut);

  [[gnu::always_inline]] bool sometimes(size_t percent) { return rng_ != nullptr && rng_->percent(percent); }
  int64_t between(int64_t plain, int64_t low, int64_t high) {
    return rng_ != nullptr ? rng_->between(low, high) : plain;
  }
  // A value for an entry that the dialect must ignore.
  int64_t junk() { return between(0, -9, 9); }
  // A positive number, small or huge. It needs an Rng.
  int64_t distance() { return sometimes(60) ? rng_->between(1, 3) : draw_huge(*rng_, int32_); }
  int64_t position(int64_t at, int64_t size);
  void shuffle(Ints& list) {
    if (rng_ != nullptr) rng_->shuffle(list);
  }

 private:
  bool leave_open();
  int64_t above(int64_t size);
  int64_t below(int64_t size);
  Item range(int64_t size, const Cut& cut);
  Item forward(int64_t size, const Cut& cut);
  Item backward(int64_t size, const Cut& cut);
  Item empty(int64_t size, int64_t step);

  const Grammar& grammar_;
  bool takes_index_, int32_;
  Rng* rng_;
};

}  // namespace slicecheck
