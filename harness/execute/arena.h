// Memory for one buffer at a time, between two guards that fault when touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace slicecheck {

enum class GuardSide : uint8_t { kFront, kBack };

// Canaries hold this byte, and so does an output before the backend writes it.
inline constexpr uint8_t kCanary = 0xa5;

class Arena {
 public:
  // A buffer gets `padding_bytes` more, and starts and ends on a multiple of `alignment_bytes`, unless that is 0.
  Arena(size_t alignment_bytes, size_t padding_bytes)
      : alignment_bytes_(alignment_bytes), padding_bytes_(padding_bytes) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // A buffer that touches the guard on `side`, and has a canary on the other. The mapping is reused.
  uint8_t* place(size_t wanted_bytes, GuardSide side);

  // In place of a buffer. A large mapping is given back once it has long had no large one.
  void pass() {
    if (capacity_ > kMostKeptBytes && ++idle_turns_ > kMostIdleTurns) release();
  }

  // Until the next check, AddressSanitizer reports any access to the canary.
  void poison();
  // The side whose canary has changed.
  std::optional<GuardSide> damaged();
  // The side whose guard or canary holds the address. Safe in a signal handler.
  std::optional<GuardSide> guard_at(const void* address) const;

 private:
  static constexpr size_t kMostKeptBytes = size_t{26} << 20, kMostIdleTurns = 4096;

  void grow(size_t bytes);
  void lift_poison();
  void release();

  size_t alignment_bytes_, padding_bytes_;
  uint8_t* usable_ = nullptr;
  size_t capacity_ = 0, reserved_ = 0;  // the rest of what is reserved is a part of the guard
  size_t idle_turns_ = 0;
  uint8_t* canary_ = nullptr;
  GuardSide canary_side_ = GuardSide::kFront;
  bool is_poisoned_ = false;
};

}  // namespace slicecheck
