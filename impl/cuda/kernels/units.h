// Any plan, one unit an access. With units of 16 bytes this is the plain vector copy or fill.
#pragma once

#include "impl/cuda/kernels/access.h"

namespace slicecheck::impl::cuda {

inline constexpr int kUnitBatch = 4;

template <class Unit, class Index, bool kFill>
struct Units {
  using Arguments = UnitArguments<Index>;
  static constexpr bool kStaged = false;

  template <class Thread>
  static SLICECHECK_DEVICE void run(Thread& thread, const Arguments& arguments) {
    if (arguments.items.batched) return move<kUnitBatch>(thread, arguments.items, arguments.walk);
    move<1>(thread, arguments.items, arguments.walk);
  }

 private:
  // All loads come before the first store, so that they are in flight together.
  template <int kItems, class Thread>
  static SLICECHECK_DEVICE void move(Thread& thread, const Items<Index>& items, const Walk<Index>& walk) {
    Index numbers[kItems], src[kItems], dst[kItems];
    bool present[kItems];
    SLICECHECK_UNROLL
    for (int i = 0; i < kItems; ++i) {
      numbers[i] = item_number<kItems, Index>(thread, i);
      present[i] = numbers[i] < items.count;
    }
    if (!present[0]) return;
    locate(walk, numbers, src, dst);

    Unit values[kItems] = {};
    SLICECHECK_UNROLL
    for (int i = 0; i < kItems; ++i) {
      if constexpr (kFill) {
        values[i] = part_of<Unit>(items.pattern, (items.dst + dst[i] * sizeof(Unit)) % sizeof(Vector));
      } else if (present[i]) {
        values[i] = thread.template load<Unit>(items.source.begin + src[i] * sizeof(Unit));
      }
    }
    SLICECHECK_UNROLL
    for (int i = 0; i < kItems; ++i) {
      if (present[i]) thread.store(items.dst + dst[i] * sizeof(Unit), values[i]);
    }
  }
};

}  // namespace slicecheck::impl::cuda
