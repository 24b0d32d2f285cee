// Where a worker is, for the process that watches it.
#pragma once

#include <atomic>
#include <cstdint>

namespace slicecheck {

struct Pulse {
  std::atomic<uint64_t> beats = 0;  // odd while the backend has control
  std::atomic<uint64_t> tensor_bytes = 0;
  int32_t mode = 0;
  bool translated = false;
};

}  // namespace slicecheck
