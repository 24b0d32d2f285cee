#include "impl/cpu/overlapping.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <new>

#include "impl/overlap.h"

namespace slicecheck::impl::cpu {
namespace {

// A contiguous row this long is worth a call of memmove.
constexpr int64_t kLongRowBytes = 256;

// Elements lie in the order of their addresses on both sides. So boxes of them go through a small buffer, starting from
// the end towards which they move.
class Shifter {
 public:
  Shifter(const Plan& plan, bool upwards) : plan_(plan), upwards_(upwards) {}

  void shift(int axis, const std::byte* src, std::byte* dst) {
    const int64_t extent = plan_.axes[axis].extent, stride = plan_.axes[axis].dst_stride_bytes;
    if (axis + 1 == plan_.rank && stride == plan_.width_bytes) {
      std::memmove(dst, src, extent * stride);
      return;
    }
    int64_t step_bytes = plan_.width_bytes;
    for (int inner = axis + 1; inner < plan_.rank; ++inner) step_bytes *= plan_.axes[inner].extent;
    const bool descends = axis + 1 < plan_.rank && (step_bytes > kStackScratchBytes || has_long_rows());
    const int64_t most_steps = descends ? 1 : kStackScratchBytes / step_bytes;
    for (int64_t done = 0; done < extent; done += most_steps) {
      const int64_t steps = std::min(most_steps, extent - done);
      const int64_t at_bytes = (upwards_ ? extent - done - steps : done) * stride;
      if (descends) {
        shift(axis + 1, src + at_bytes, dst + at_bytes);
      } else {
        shift_box(axis, steps, step_bytes, src + at_bytes, dst + at_bytes);
      }
    }
  }

 private:
  bool has_long_rows() const {
    const Axis& row = plan_.axes[plan_.rank - 1];
    return row.dst_stride_bytes == plan_.width_bytes && row.extent * row.dst_stride_bytes >= kLongRowBytes;
  }

  void shift_box(int axis, int64_t steps, int64_t step_bytes, const std::byte* src, std::byte* dst) {
    Plan box;
    box.width_bytes = plan_.width_bytes;
    box.rank = plan_.rank - axis;
    box.elements = steps * step_bytes / plan_.width_bytes;
    std::copy_n(plan_.axes.begin() + axis, box.rank, box.axes.begin());
    box.axes[0].extent = steps;
    const TwoCopies copies = through_scratch(box);
    copy(copies.to_scratch, src, buffer_.data());
    copy(copies.from_scratch, buffer_.data(), dst);
  }

  const Plan& plan_;
  const bool upwards_;
  alignas(kLineBytes) std::array<std::byte, kStackScratchBytes> buffer_;
};

[[gnu::noinline]] Paths shift(const Plan& plan, const void* src, void* dst) {
  const std::byte* from = static_cast<const std::byte*>(src) + plan.src_offset_bytes;
  std::byte* to = static_cast<std::byte*>(dst) + plan.dst_offset_bytes;
  Shifter(plan, to > from).shift(0, from, to);
  return bit(Path::kShifted);
}

[[gnu::noinline]] std::optional<Paths> untangle(const Plan& plan, const void* src, void* dst, const Pool* pool,
                                                int64_t streaming_bytes) {
  const TwoCopies copies = through_scratch(plan);
  alignas(kLineBytes) std::array<std::byte, kStackScratchBytes> small;
  const bool allocates = copies.scratch_bytes > kStackScratchBytes;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  const std::unique_ptr<std::byte[]> large(allocates ? new (std::nothrow) std::byte[copies.scratch_bytes] : nullptr);
  if (allocates && !large) return std::nullopt;
  std::byte* scratch = allocates ? large.get() : small.data();
  const Paths paths = copy(copies.to_scratch, src, scratch, pool, streaming_bytes);
  return paths | copy(copies.from_scratch, scratch, dst, pool, streaming_bytes) | bit(Path::kThroughScratch);
}

}  // namespace

std::optional<Paths> move(const Plan& plan, const void* src, void* dst, const Pool* pool, int64_t streaming_bytes) {
  const Overlap overlap = overlap_of(plan, src, dst);
  if (overlap == Overlap::kApart) return copy(plan, src, dst, pool, streaming_bytes);
  if (overlap == Overlap::kSame) return 0;
  return overlap == Overlap::kShifted ? shift(plan, src, dst) : untangle(plan, src, dst, pool, streaming_bytes);
}

}  // namespace slicecheck::impl::cpu
