// AddressSanitizer's poison, for a process that has its runtime because a plug-in needs it.
#pragma once

#include <dlfcn.h>

#include <cstddef>

namespace slicecheck {

// Returns whether there is a runtime to do so.
[[gnu::always_inline]] inline bool set_poison(const void* first, size_t bytes, bool poisoned) {
  using Set = void (*)(const volatile void*, size_t);
  static const auto kPoison = reinterpret_cast<Set>(dlsym(RTLD_DEFAULT, "__asan_poison_memory_region"));
  if (kPoison == nullptr) return false;
  static const auto kUnpoison = reinterpret_cast<Set>(dlsym(RTLD_DEFAULT, "__asan_unpoison_memory_region"));
  (poisoned ? kPoison : kUnpoison)(first, bytes);
  return true;
}

}  // namespace slicecheck
