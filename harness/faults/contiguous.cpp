// Rows without gaps, by their length and alignment.
#include <cstdlib>
#include <cstring>

#include "harness/faults/fault.h"
#include "harness/faults/row.h"

namespace slicecheck::faults {
namespace {

constexpr int64_t kBlockBytes = 32, kLineBytes = 64, kTileBytes = 65536, kStreamBytes = 2 << 20;

// For a device that stores float32 in packs of four.
void copy_from_packs(int64_t first_lane, int64_t count, const std::byte* from, std::byte* to) {
  for (int64_t i = 0; i < count; ++i) {
    const int64_t pack = (on(kPackCarryLost) ? i : first_lane + i) / 4, lane = (first_lane + i) % 4;
    std::memcpy(to + 4 * i, from + 4 * (4 * pack + lane - first_lane), 4);
  }
}

void copy_aligned_blocks(const Source& source, int64_t bytes, const std::byte* from, std::byte* to) {
  if (source.misalignment(from, kBlockBytes) != 0) std::abort();  // as an aligned load would trap
  std::memcpy(to, from, bytes);
}

void copy_with_head(int64_t head, int64_t bytes, const std::byte* from, std::byte* to) {
  const int64_t body = (on(kBodyIgnoresHead) ? bytes : bytes - head) / kBlockBytes * kBlockBytes, done = head + body;
  std::memcpy(to, from, head);
  std::memcpy(to + head, from + head, body);
  if (done < bytes) std::memcpy(to + done, from + done, bytes - done);
}

void copy_tiles(int64_t bytes, const std::byte* from, std::byte* to) {
  const int64_t last = (bytes - 1) / kTileBytes * kTileBytes;
  for (int64_t at = 0; at < last; at += kTileBytes) std::memcpy(to + at, from + at, kTileBytes);
  std::memcpy(to + last, from + last, on(kFullLastTileEmpty) ? bytes % kTileBytes : bytes - last);
}

void stream(int64_t bytes, const std::byte* from, std::byte* to) {
  const int64_t body = bytes / kLineBytes * kLineBytes;
  std::memcpy(to, from, body);
  if (!on(kStreamTailDropped)) std::memcpy(to + body, from + body, bytes - body);
}

}  // namespace

void copy_contiguous(const Source& source, int64_t bytes, const std::byte* from, std::byte* to) {
  const int64_t skew = source.misalignment(from, kBlockBytes);
  const bool aligned = on(kAlignedLoadTraps) ? skew % 16 == 0 : skew == 0;
  if (source.dtype == SLICECHECK_FLOAT32 && bytes <= 64 && skew % 16 != 0) {
    copy_from_packs(skew % 16 / 4, bytes / 4, from, to);
  } else if (bytes >= 16 && bytes <= (on(kTwoMovesFor33Bytes) ? 33 : 32)) {
    std::memcpy(to, from, 16);
    std::memcpy(to + bytes - 16, from + bytes - 16, 16);
  } else if (bytes >= kStreamBytes) {
    stream(bytes, from, to);
  } else if (bytes >= kTileBytes) {
    copy_tiles(bytes, from, to);
  } else if (bytes >= 2 * kBlockBytes && bytes % kBlockBytes == 0 && aligned) {
    copy_aligned_blocks(source, bytes, from, to);
  } else if (bytes >= 4 * kBlockBytes && skew != 0) {
    copy_with_head(kBlockBytes - skew, bytes, from, to);
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace slicecheck::faults
