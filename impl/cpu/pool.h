// The caller's threads. The library starts none of its own.
#pragma once

#include <cstdint>

namespace slicecheck::impl::cpu {

struct Pool {
  using Task = void (*)(void* argument, int64_t index);

  int workers;  // the calling thread too, if it takes tasks
  void* context;
  // Calls task(argument, i) for each i in [0, tasks), in any order and on any threads, and returns when all have.
  void (*run)(void* context, int64_t tasks, Task task, void* argument);
};

}  // namespace slicecheck::impl::cpu
