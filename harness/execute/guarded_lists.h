// Memory for a call's shape and arguments, in which each list ends at a guard.
#pragma once

#include <cstddef>
#include <cstdint>

namespace slicecheck {

class GuardedLists {
 public:
  GuardedLists();
  GuardedLists(const GuardedLists&) = delete;
  GuardedLists& operator=(const GuardedLists&) = delete;
  ~GuardedLists();

  void clear() { used_ = 0; }
  // For up to 4,096 bytes. Null once all places are taken.
  void* place(size_t bytes);

  // Safe in a signal handler.
  bool holds(const void* address) const {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(pages_) < 2 * kPlaces * page_bytes_;
  }

 private:
  static constexpr size_t kPlaces = 16;

  size_t page_bytes_, used_ = 0;
  uint8_t* pages_;  // every second one is a guard
};

}  // namespace slicecheck
