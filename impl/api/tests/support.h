// Data and pools for the tests of the public calls.
#pragma once

#include <slicecheck/kernels.h>

#include <cstdint>
#include <thread>
#include <vector>

namespace slicecheck::kernels {

using Bytes = std::vector<uint8_t>;
using List = std::vector<int64_t>;

struct Layout {
  int64_t offset;
  List strides;
  int64_t at(int64_t i, int64_t j, int64_t k) const {
    return offset + i * strides[0] + j * strides[1] + k * strides[2];
  }
};

inline DLDataType opaque(int width_bytes) { return {kDLOpaqueHandle, static_cast<uint8_t>(8 * width_bytes), 1}; }

// No period is a power of two, so an offset that has lost its high bits reads another value.
constexpr uint8_t byte_at(int64_t position) { return static_cast<uint8_t>(position % 251 + position / 251 % 5); }

inline Bytes numbered(int64_t size) {
  Bytes bytes(size);
  for (int64_t i = 0; i < size; ++i) bytes[i] = byte_at(i);
  return bytes;
}

// It starts a thread for each task, so any number of calls can share it.
inline constexpr Pool kFreshThreads{3, nullptr, [](void*, int64_t tasks, void (*task)(void*, int64_t), void* argument) {
                                      std::vector<std::jthread> threads(tasks);
                                      for (int64_t i = 0; i < tasks; ++i) threads[i] = std::jthread(task, argument, i);
                                    }};

// It runs the tasks in turn, and adds their number to `count`.
inline Pool counting_pool(int64_t& count) {
  return {4, &count, [](void* context, int64_t tasks, void (*task)(void*, int64_t), void* argument) {
            *static_cast<int64_t*>(context) += tasks;
            for (int64_t i = 0; i < tasks; ++i) task(argument, i);
          }};
}

}  // namespace slicecheck::kernels
