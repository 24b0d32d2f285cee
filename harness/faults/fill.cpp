// The loops of a fill.
#include <algorithm>
#include <cstring>

#include "harness/faults/fault.h"
#include "harness/faults/kernels.h"

namespace slicecheck::faults {
namespace {

constexpr int64_t kPatternBytes = sizeof(impl::Pattern), kVectorBytes = 32, kAlignedFromBytes = 64;
constexpr int64_t kBytesPerCore = 4096, kShareElements = 512, kChunkBytes = 65536, kChunkedAboveBytes = 1 << 20;

int64_t divide_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }

class Filler {
 public:
  Filler(const impl::Pattern& pattern, int64_t width, const std::byte* buffer)
      : pattern_(pattern), width_(width), buffer_(buffer), one_byte_(is_one_byte(pattern)) {}

  void fill(Loops loops, std::byte* to) const {
    if (loops.size() == 1) return fill_row(loops[0], to);
    for (int64_t i = 0; i < loops[0].count; ++i) fill(loops.subspan(1), to + i * loops[0].pitch);
  }

 private:
  static bool is_one_byte(const impl::Pattern& pattern) {
    if (on(kMemsetByEndBytes)) return pattern.front() == pattern.back();
    return std::ranges::count(pattern, pattern.front()) == kPatternBytes;
  }

  void fill_row(Loop row, std::byte* to) const {
    if (row.pitch == width_) {
      return row.count * width_ > kChunkedAboveBytes ? copy_chunks(row.count * width_, to) : split(row.count, to);
    }
    const int64_t count = on(kStridedFillCount16Bits) ? static_cast<uint16_t>(row.count) : row.count;
    for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * row.pitch, pattern_.data(), width_);
  }

  void copy_chunks(int64_t bytes, std::byte* to) const {
    fill_bytes(kChunkBytes, to);
    const int64_t chunks = on(kFillLastChunkDropped) ? bytes / kChunkBytes : divide_up(bytes, kChunkBytes);
    for (int64_t at = kChunkBytes; at < chunks * kChunkBytes; at += kChunkBytes) {
      std::memcpy(to + at, to, std::min(kChunkBytes, bytes - at));
    }
  }

  void split(int64_t count, std::byte* to) const {
    const int64_t wanted = count * width_ / kBytesPerCore, cores = std::min(wanted, kCores);
    if (cores <= 1) return fill_bytes(count * width_, to);
    const int64_t parts = on(kFillShareBeforeCap) ? wanted : cores;
    const int64_t least_share = on(kFillShareFloored) ? count / parts : divide_up(count, parts);
    const int64_t share = divide_up(least_share, kShareElements) * kShareElements;
    for (int64_t core = 0; core < cores && core * share < count; ++core) {
      fill_bytes(std::min(share, count - core * share) * width_, to + core * share * width_);
    }
  }

  void fill_bytes(int64_t bytes, std::byte* to) const {
    if (one_byte_) {
      std::memset(to, std::to_integer<int>(pattern_.front()), bytes);
      return;
    }
    if (bytes < kVectorBytes) return fill_units(bytes, width_, to);
    // Counted from the buffer's start, so that a fault does not depend on where the buffer was allocated.
    const int64_t skew = bytes >= kAlignedFromBytes ? (to - buffer_) & (kPatternBytes - 1) : 0;
    const int64_t head = on(kFillStartRoundedDown) ? -skew : (kPatternBytes - skew) % kPatternBytes;
    const int64_t done = head + (bytes - head) / kVectorBytes * kVectorBytes;
    fill_units(head, width_, to);
    for (int64_t at = head; at < done; at += kPatternBytes) std::memcpy(to + at, pattern_.data(), kPatternBytes);
    fill_units(bytes - done, tail_unit(), to + done);
  }

  int64_t tail_unit() const {
    if (on(kFillTailInPairs) && width_ == 2) return 4;
    return on(kFillTailInWords) ? std::min<int64_t>(width_, 8) : width_;
  }

  void fill_units(int64_t bytes, int64_t unit, std::byte* to) const {
    for (int64_t at = 0; at < bytes; at += unit) std::memcpy(to + at, pattern_.data(), unit);
  }

  impl::Pattern pattern_;
  int64_t width_;
  const std::byte* buffer_;
  bool one_byte_;  // whether memset can write the pattern
};

}  // namespace

void run_fill(const slicecheck_call& call, const Plan& plan, const impl::Pattern& pattern) {
  auto* origin = static_cast<std::byte*>(call.tensor.data);
  const Loops loops = on(kFillFifthLoopDropped) && plan.depth > 4 ? plan.loops().last(4) : plan.loops();
  Filler(pattern, plan.width, origin - call.offset_elements * plan.width).fill(loops, origin + plan.offset);
}

}  // namespace slicecheck::faults
