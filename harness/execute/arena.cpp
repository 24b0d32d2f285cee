#include "harness/execute/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <span>
#include <system_error>
#include <utility>

#include "harness/execute/poison.h"

namespace slicecheck {
namespace {

constexpr size_t kGuardBytes = size_t{16} << 20, kGranuleBytes = size_t{1} << 20, kCanaryBytes = 256;
constexpr size_t kUsualReserveBytes = size_t{112} << 20;

}  // namespace

Arena::~Arena() { release(); }

void Arena::poison() { is_poisoned_ = set_poison(canary_, kCanaryBytes, true); }

void Arena::lift_poison() {
  if (std::exchange(is_poisoned_, false)) set_poison(canary_, kCanaryBytes, false);
}

void Arena::release() {
  lift_poison();
  if (usable_ != nullptr) munmap(usable_ - kGuardBytes, reserved_ + 2 * kGuardBytes);
  usable_ = nullptr;
  capacity_ = reserved_ = 0;
}

// A fresh page costs more than the check of its bytes, so the pages that it has stay where they are.
void Arena::grow(size_t bytes) {
  const bool is_small = bytes <= kGranuleBytes;
  const size_t capacity = bytes + -bytes % kGranuleBytes;
  if (capacity > reserved_) {
    release();
    const size_t reserved = is_small ? capacity : std::max(capacity, kUsualReserveBytes);
    void* mapping = mmap(nullptr, reserved + 2 * kGuardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mapping a buffer");
    usable_ = static_cast<uint8_t*>(mapping) + kGuardBytes;
    reserved_ = reserved;
  }
  if (mprotect(usable_, capacity, PROT_READ | PROT_WRITE) != 0)
    throw std::system_error(errno, std::generic_category(), "mapping a buffer");
  capacity_ = capacity;
}

uint8_t* Arena::place(size_t wanted_bytes, GuardSide side) {
  size_t bytes = wanted_bytes + padding_bytes_;
  if (alignment_bytes_ > 0) bytes += -bytes % alignment_bytes_;
  lift_poison();
  if (bytes > kMostKeptBytes / 2) idle_turns_ = 0;
  pass();
  if (bytes + kCanaryBytes > capacity_) grow(bytes + kCanaryBytes);
  uint8_t* buffer = side == GuardSide::kFront ? usable_ : usable_ + capacity_ - bytes;
  canary_ = side == GuardSide::kFront ? buffer + bytes : buffer - kCanaryBytes;
  canary_side_ = side == GuardSide::kFront ? GuardSide::kBack : GuardSide::kFront;
  std::memset(canary_, kCanary, kCanaryBytes);
  if (bytes > wanted_bytes) std::memset(buffer + wanted_bytes, kCanary, bytes - wanted_bytes);
  return buffer;
}

std::optional<GuardSide> Arena::damaged() {
  lift_poison();
  uint8_t changed = 0;
  for (const uint8_t byte : std::span<const uint8_t, kCanaryBytes>(canary_, kCanaryBytes)) changed |= byte ^ kCanary;
  return changed == 0 ? std::nullopt : std::optional(canary_side_);
}

std::optional<GuardSide> Arena::guard_at(const void* address) const {
  const auto at = reinterpret_cast<uintptr_t>(address), first = reinterpret_cast<uintptr_t>(usable_);
  if (usable_ != nullptr && first - at - 1 < kGuardBytes) return GuardSide::kFront;
  if (usable_ != nullptr && at - (first + capacity_) < kGuardBytes) return GuardSide::kBack;
  if (is_poisoned_ && at - reinterpret_cast<uintptr_t>(canary_) < kCanaryBytes) return canary_side_;
  return std::nullopt;
}

}  // namespace slicecheck
