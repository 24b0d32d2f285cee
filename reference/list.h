// The lists in a call and in its answer. A case has some twenty short ones, so a thread may reuse their memory.
#pragma once

#include <cstddef>
#include <vector>

namespace slicecheck::reference {

// While one exists, its thread keeps a few freed blocks for later lists. Any list may outlive it, or change threads.
class Recycling {
 public:
  Recycling();
  Recycling(const Recycling&) = delete;
  Recycling& operator=(const Recycling&) = delete;
  ~Recycling();
};

[[gnu::malloc, gnu::returns_nonnull]] void* take_block(size_t bytes);
void give_block(void* block, size_t bytes) noexcept;

template <class T>
struct ListAllocator {
  using value_type = T;

  ListAllocator() = default;
  template <class Other>
  explicit ListAllocator(const ListAllocator<Other>& /*other*/) {}
  bool operator==(const ListAllocator&) const = default;

  T* allocate(size_t count) { return static_cast<T*>(take_block(count * sizeof(T))); }
  void deallocate(T* items, size_t count) noexcept { give_block(items, count * sizeof(T)); }
};

template <class T>
using List = std::vector<T, ListAllocator<T>>;

}  // namespace slicecheck::reference
