// What the tests of the interfaces share.
#pragma once

#include <slicecheck/kernels.h>

#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <vector>

namespace slicecheck::systems {

using List = std::vector<int64_t>;
using Floats = std::vector<float>;

inline constexpr DLDataType kFloat32 = kernels::dtype_of<float>(), kInt32 = kernels::dtype_of<int32_t>();

// Each element holds its own position.
inline Floats counting(size_t size) {
  Floats elements(size);
  std::iota(elements.begin(), elements.end(), 0);
  return elements;
}

// Makes every operator new on this thread fail while it lasts.
class NoMemory {
 public:
  NoMemory();
  NoMemory(const NoMemory&) = delete;
  NoMemory& operator=(const NoMemory&) = delete;
  ~NoMemory();
};

template <class Call>
auto without_memory(Call call) {
  const NoMemory none;
  return call();
}

// Enough floats for a call to use its pool.
inline constexpr int kManyElements = 1 << 21;

// Runs the tasks on the calling thread, and counts them.
inline kernels::Pool counting_pool(int64_t& tasks_run) {
  return {3, &tasks_run, [](void* count, int64_t tasks, void (*task)(void*, int64_t), void* argument) {
            *static_cast<int64_t*>(count) += tasks;
            while (tasks > 0) task(argument, --tasks);
          }};
}

}  // namespace slicecheck::systems
