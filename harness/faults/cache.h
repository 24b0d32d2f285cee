// A small cache, in which each key has one slot.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace slicecheck::faults {

using Key = std::vector<int64_t>;  // never empty, so that an unused slot matches nothing

template <class Value>
class Cache {
 public:
  // The result lasts until the next call.
  template <class Make>
  const Value& get(const Key& key, const Make& make) {
    uint64_t hash = 0;
    for (const int64_t word : key) hash = (hash + static_cast<uint64_t>(word) + 1) * 0x9e3779b97f4a7c15U;
    Slot& slot = slots_[hash >> (64 - kSlotBits)];
    if (slot.key != key) {
      slot.key = key;
      slot.value = make();
    }
    return slot.value;
  }

 private:
  static constexpr int kSlotBits = 6;

  struct Slot {
    Key key;
    Value value;
  };
  std::array<Slot, 1U << kSlotBits> slots_{};
};

}  // namespace slicecheck::faults
