// What an instrumented backend has done, as its worker shares it with the harness.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace slicecheck {

// A place in instrumented code, the same in every process: its library's number, and then its offset there.
using CodePlace = uint32_t;
inline constexpr int kOffsetBits = 28;

// An edge or a comparison, over one case.
struct TraceEntry {
  enum Seen : uint8_t { kBelow = 1, kEqual = 2, kAbove = 4 };

  uint64_t site;        // the same in every process
  int64_t left, right;  // of the comparison, when they were closest. A constant is on the right
  uint32_t count;
  uint8_t seen;   // nothing for an edge
  uint8_t bytes;  // of each operand, if one is a constant
};

struct SharedTrace {
  static constexpr size_t kMostEntries = 1 << 15, kMostBlocks = 1 << 18;

  uint64_t events = 0;
  uint32_t entry_count = 0;
  std::atomic<uint32_t> block_count = 0;
  // These take memory only as far as they are used.
  std::array<TraceEntry, kMostEntries> entries;
  std::array<CodePlace, kMostBlocks> blocks;  // those that this process has reached, in any call
};

}  // namespace slicecheck
