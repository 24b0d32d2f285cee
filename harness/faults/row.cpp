// Reversed and strided rows: tiles, then whole vectors, then a tail.
#include "harness/faults/row.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "harness/faults/fault.h"

namespace slicecheck::faults {
namespace {

constexpr int64_t kVectorBytes = 32, kReverseTileBytes = 122880;
constexpr int64_t kRepeatBytes = 256, kMaxRepeats = 255, kOffsetReachBytes = 65536, kMaxGatherStep = 16;

template <int64_t kWidth>
void move_elements(Loop row, const std::byte* from, std::byte* to) {
  for (int64_t i = 0; i < row.count; ++i) std::memcpy(to + i * kWidth, from + i * row.pitch, kWidth);
}

template <int64_t kWidth>
void reverse_tile(int64_t count, const std::byte* from, std::byte* to) {
  constexpr int64_t kLanes = kVectorBytes / kWidth, kHalf = kLanes / 2;
  const int64_t body = count / kLanes * kLanes, tail = count - body;
  // A shuffle stays inside 16 bytes, so each half of a vector is reversed alone.
  const int64_t swap = kWidth == 1 && on(kReverseHalvesUnswapped) ? kHalf : 0;
  for (int64_t at = 0; at < body; at += kHalf) {
    move_elements<kWidth>({kHalf, -kWidth}, from - (at ^ swap) * kWidth, to + at * kWidth);
  }
  if (tail == 0) return;
  if (kWidth == 2 && body > 0 && on(kReverseTailForward)) {
    std::memcpy(to + body * kWidth, from - (count - 1) * kWidth, tail * kWidth);
  } else {
    move_elements<kWidth>({tail, -kWidth}, from - body * kWidth, to + body * kWidth);
  }
}

template <int64_t kWidth>
void reverse(int64_t count, const std::byte* from, std::byte* to) {
  constexpr int64_t kTile = kReverseTileBytes / kWidth;
  for (int64_t at = 0; at < count; at += kTile) {
    const int64_t size = std::min(kTile, count - at), skipped = on(kReverseTilesInOrder) ? count - at - size : at;
    reverse_tile<kWidth>(size, from - skipped * kWidth, to + at * kWidth);
  }
}

// Loads two vectors of 4-byte elements and keeps the even lanes.
void take_even_lanes(bool ends_row, const std::byte* from, std::byte* to) {
  std::array<std::byte, 2 * kVectorBytes> pair;
  // Called through a volatile pointer, or the compiler would drop the load of a lane that is not kept.
  void* (*const volatile load)(void*, const void*, size_t) = std::memcpy;
  load(pair.data(), from, ends_row && !on(kStepTwoOverread) ? pair.size() - 4 : pair.size());
  move_elements<4>({kVectorBytes / 4, 8}, pair.data(), to);
}

template <int64_t kWidth>
void gather_vectors(Loop row, const std::byte* from, std::byte* to) {
  constexpr int64_t kLanes = kVectorBytes / kWidth;
  const int64_t body = row.count / kLanes * kLanes, step = row.pitch / kWidth, tail = row.count - body;
  for (int64_t at = 0; at < body; at += kLanes) {
    if (kWidth == 4 && step == 2) {
      take_even_lanes(at + kLanes == row.count, from + at * row.pitch, to + at * kWidth);
    } else {
      move_elements<kWidth>({kLanes, row.pitch}, from + at * row.pitch, to + at * kWidth);
    }
  }
  if (tail == 0) return;
  if (body > 0 && kWidth == 1 && step == 3 && on(kStepThreeTailDropped)) return;
  if (body > 0 && kWidth == 8 && tail == 3 && on(kTailOfThreeDropped)) return;
  const int64_t body_pitch = kWidth == 4 && step == -2 && on(kStepMinusTwoTailStart) ? -kWidth : row.pitch;
  move_elements<kWidth>({tail, row.pitch}, from + body * body_pitch, to + body * kWidth);
}

// 2-byte elements at a small step are picked by 16-bit byte offsets.
void gather_by_offsets(Loop row, const std::byte* from, std::byte* to) {
  const int64_t tile = kOffsetReachBytes / (on(kGatherSpanAbove64k) ? 2 : row.pitch);
  for (int64_t at = 0; at < row.count; at += tile) {
    for (int64_t i = 0, size = std::min(tile, row.count - at); i < size; ++i) {
      std::memcpy(to + 2 * (at + i), from + at * row.pitch + static_cast<uint16_t>(i * row.pitch), 2);
    }
  }
}

// 4-byte elements go in repeats of 256 bytes, which an instruction counts in 8 bits.
void gather_in_repeats(Loop row, const std::byte* from, std::byte* to) {
  constexpr int64_t kPerRepeat = kRepeatBytes / 4;
  const int64_t tile = (on(kGatherOf16384) ? kMaxRepeats + 1 : kMaxRepeats) * kPerRepeat;
  for (int64_t at = 0; at < row.count; at += tile) {
    const int64_t size = std::min(tile, row.count - at), repeats = static_cast<uint8_t>(size / kPerRepeat);
    gather_vectors<4>({repeats * kPerRepeat + size % kPerRepeat, row.pitch}, from + at * row.pitch, to + 4 * at);
  }
}

template <int64_t kWidth>
void copy_strided(Loop row, const std::byte* from, std::byte* to) {
  if (row.pitch == -kWidth) return reverse<kWidth>(row.count, from, to);
  if (kWidth == 2 && row.pitch > 0 && row.pitch <= kMaxGatherStep * kWidth) return gather_by_offsets(row, from, to);
  if (kWidth == 4) return gather_in_repeats(row, from, to);
  gather_vectors<kWidth>(row, from, to);
}

}  // namespace

void copy_row(const Source& source, Loop row, const std::byte* from, std::byte* to) {
  if (row.pitch == source.width) return copy_contiguous(source, row.count * source.width, from, to);
  static constexpr std::array kByLogWidth{copy_strided<1>, copy_strided<2>, copy_strided<4>, copy_strided<8>,
                                          copy_strided<16>};
  kByLogWidth[std::countr_zero(static_cast<uint64_t>(source.width))](row, from, to);
  pass_through_registers(source, row, to);
}

}  // namespace slicecheck::faults
