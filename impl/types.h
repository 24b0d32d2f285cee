// The vocabulary of the kernel library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace slicecheck::impl {

using Ints = std::span<const int64_t>;

inline constexpr int kMaxRank = 16;
inline constexpr int kMaxOutputRank = 80;

// Success, or why a call is rejected, as static text.
struct [[nodiscard]] Status {
  const char* error = nullptr;
  bool ok() const { return error == nullptr; }
};

enum class Type : uint8_t {
  kBool,
  kI8,
  kI16,
  kI32,
  kI64,
  kU8,
  kU16,
  kU32,
  kU64,
  kF16,
  kBf16,
  kF32,
  kF64,
  kC32,
  kC64,
  kC128,
  kE4m3,
  kE5m2,
  kE8m0,
  kHif8
};

constexpr int width_bytes(Type type) {
  using enum Type;
  switch (type) {
    case kI16:
    case kU16:
    case kF16:
    case kBf16:
      return 2;
    case kI32:
    case kU32:
    case kF32:
    case kC32:
      return 4;
    case kI64:
    case kU64:
    case kF64:
    case kC64:
      return 8;
    case kC128:
      return 16;
    default:
      return 1;
  }
}

// A fill's element, repeated to 16 bytes, so that it serves a widened plan too.
using Pattern = std::array<std::byte, 16>;

}  // namespace slicecheck::impl
