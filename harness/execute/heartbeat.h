// Where a worker is, for the process that watches it.
#pragma once

#include <atomic>
#include <cstdint>

#include "harness/execute/arena.h"

namespace slicecheck {

struct Heartbeat {
  std::atomic<uint64_t> beats = 0;  // odd while the backend has control
  std::atomic<uint64_t> tensor_bytes = 0;
  int32_t mode = 0;
  GuardSide side = GuardSide::kBack;
  bool translated = false;
  uint8_t passed_calls = 0;
  std::atomic<bool> is_sparse = false;  // the call's input is
  // If the worker ends now, that is no fault of the backend's: it cannot take sparse inputs.
  std::atomic<bool> wants_dense = false;
  std::atomic<bool> only_dense = false;  // the watcher's word, once a worker has so ended
  std::atomic<bool> in_batch = false;  // the backend is running several cases at once, and no call is to blame
};

}  // namespace slicecheck
