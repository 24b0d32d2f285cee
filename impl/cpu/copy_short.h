// A few bytes, with no loop and no call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace slicecheck::impl::cpu {

// Copies up to twice kPiece bytes as two pieces that may overlap. Piece sizes are multiples of any width that divides
// `bytes`, so with kFromPattern both pieces can come from the pattern's start.
template <bool kFromPattern, int64_t kPiece = 16>
[[gnu::always_inline]] inline void copy_short(const std::byte* src, std::byte* dst, int64_t bytes) {
  if (bytes >= kPiece) {
    std::memcpy(dst, src, kPiece);
    std::memcpy(dst + bytes - kPiece, kFromPattern ? src : src + bytes - kPiece, kPiece);
  } else if constexpr (kPiece > 1) {
    copy_short<kFromPattern, kPiece / 2>(src, dst, bytes);
  }
}

}  // namespace slicecheck::impl::cpu
