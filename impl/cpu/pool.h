// The caller's threads. The library starts none of its own.
#pragma once

#include <cstdint>

namespace slicecheck::impl::cpu {

// For threads that have to be woken, and for threads that spin while they wait.
inline constexpr int64_t kSleepingGrainBytes = int64_t{1} << 20, kSpinningGrainBytes = int64_t{48} << 10;

struct Pool {
  using Task = void (*)(void* argument, int64_t index);

  int workers;  // the calling thread too, if it takes tasks
  void* context;
  // Calls task(argument, i) for each i in [0, tasks), in any order and on any threads, and returns when all have.
  void (*run)(void* context, int64_t tasks, Task task, void* argument);
  // The least work, in bytes read or written, that is worth handing to one of its threads.
  int64_t grain_bytes = kSleepingGrainBytes;
};

}  // namespace slicecheck::impl::cpu
