#include "impl/cpu/walk.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "impl/cpu/kernels.h"

namespace slicecheck::impl::cpu {
namespace {

constexpr int64_t kStageBytes = 4096, kLongestFetchedRowBytes = 16384;

// Steps through the outer loops like an odometer, and hands the two innermost to the kernel.
class Odometer {
 public:
  Odometer(const Job& job, int64_t skipped)
      : job_(job), src_bytes_(job.src_offset_bytes), dst_bytes_(job.dst_offset_bytes) {
    std::fill_n(at_.begin(), job.depth, 0);
    for (int loop = job.depth - 1; skipped > 0; skipped /= job.loops[loop--].extent)
      move(loop, skipped % job.loops[loop].extent);
  }

  int64_t src_bytes() const { return src_bytes_; }
  int64_t dst_bytes() const { return dst_bytes_; }
  int64_t place_in_row() const { return at_[job_.depth - 1]; }

  // Runs the next units, the first of which goes to `dst`.
  void run(const std::byte* src, std::byte* dst, int64_t units) {
    const int inner = job_.depth - 1;
    const Axis row = job_.loops[inner], rows = inner > 0 ? job_.loops[inner - 1] : Axis{1, 0, 0};
    for (const int64_t first_bytes = dst_bytes_; units > 0;) {
      const int64_t length = std::min(row.extent - at_[inner], units);
      const bool whole_rows = inner > 0 && length == row.extent;
      int64_t count = whole_rows ? rows.extent - at_[inner - 1] : 1;
      if (count * length > units) count = units / length;
      job_.kernel(job_, src + src_bytes_, dst + (dst_bytes_ - first_bytes),
                  {count, rows.src_stride_bytes, rows.dst_stride_bytes},
                  {length, row.src_stride_bytes, row.dst_stride_bytes});
      units -= count * length;

      int loop = whole_rows ? inner - 1 : inner;
      move(loop, whole_rows ? count : length);
      for (; loop > 0 && at_[loop] == job_.loops[loop].extent; --loop) {
        move(loop, -at_[loop]);
        move(loop - 1, 1);
      }
    }
  }

 private:
  void move(int loop, int64_t distance) {
    at_[loop] += distance;
    src_bytes_ += distance * job_.loops[loop].src_stride_bytes;
    dst_bytes_ += distance * job_.loops[loop].dst_stride_bytes;
  }

  const Job& job_;
  std::array<int64_t, kMaxRank> at_;
  int64_t src_bytes_, dst_bytes_;
};

// The loops from `loop` on, which are at least three.
void walk_from(int loop, const Job& job, const std::byte* src, std::byte* dst) {
  const Axis* axes = &job.loops[loop];
  const bool is_last = loop + 3 == job.depth;
  for (int64_t i = 0; i < axes->extent; ++i) {
    const std::byte* from = src + i * axes->src_stride_bytes;
    std::byte* to = dst + i * axes->dst_stride_bytes;
    is_last ? job.kernel(job, from, to, axes[1], axes[2]) : walk_from(loop + 1, job, from, to);
  }
}

// Short rows are fetched some rows early, and upwards whichever way they run, which the memory prefers.
Fetch fetch_for(const Job& job, const std::byte* src) {
  const auto [extent, stride, dst_stride] = job.loops[job.depth - 1];
  const int64_t span_bytes = std::max(extent * std::abs(stride), job.unit_bytes);
  const int64_t lines = (std::abs(stride) + job.unit_bytes - 1) / job.unit_bytes;
  Fetch fetch{.input = src,
              .lead_bytes = stride < 0 ? -kStreamedAheadBytes : kStreamedAheadBytes,
              .row_lines = (span_bytes + kLineBytes - 1) / kLineBytes,
              .step_bytes = stride < 0 ? -kLineBytes : kLineBytes,
              .rows_stride_bytes = job.depth > 1 ? job.loops[job.depth - 2].src_stride_bytes : 0,
              .lines = lines <= 4 ? static_cast<int>(lines) : 0};
  if (job.depth == 1 || span_bytes > kLongestFetchedRowBytes || std::abs(fetch.rows_stride_bytes) > INT32_MAX)
    return fetch;
  fetch.lead_bytes =
      (kStreamedAheadBytes / span_bytes + 1) * fetch.rows_stride_bytes + std::min<int64_t>((extent - 1) * stride, 0);
  fetch.step_bytes = kLineBytes;
  return fetch;
}

}  // namespace

int64_t unit_count(const Job& job) {
  int64_t units = 1;
  for (int loop = 0; loop < job.depth; ++loop) units *= job.loops[loop].extent;
  return units;
}

void walk_all(const Job& job, const std::byte* src, std::byte* dst) {
  if (job.depth <= 2) return run_kernel_once(job, src, dst);
  walk_from(0, job, src + job.src_offset_bytes, dst + job.dst_offset_bytes);
}

void walk(const Job& job, const std::byte* src, std::byte* dst, int64_t begin, int64_t end) {
  Odometer odometer(job, begin);
  odometer.run(src, dst + odometer.dst_bytes(), end - begin);
}

bool can_be_staged(const Job& job) {
  int64_t pitch = job.unit_bytes;
  for (int loop = job.depth - 1; loop >= 0; pitch *= job.loops[loop--].extent) {
    if (job.loops[loop].dst_stride_bytes != pitch) return false;
  }
  return job.unit_bytes <= kStageBytes;
}

// The buffer's lines are in step with the output's. What is left of a line is carried to the front for the next round.
void walk_staged(const Job& job, const std::byte* src, std::byte* dst, int64_t begin, int64_t end) {
  alignas(kLineBytes) std::array<std::byte, kStageBytes + 2 * kLineBytes> stage;
  Odometer odometer(job, begin);
  std::byte* to = dst + odometer.dst_bytes();
  int64_t from = static_cast<int64_t>(reinterpret_cast<uintptr_t>(to) % kLineBytes), filled = from;

  const Axis& row = job.loops[job.depth - 1];
  Fetch fetch = fetch_for(job, src);
  for (const int64_t round_units = kStageBytes / job.unit_bytes; begin < end; begin += round_units) {
    const int64_t units = std::min(round_units, end - begin);
    odometer.run(src, stage.data() + filled, units);
    filled += units * job.unit_bytes;
    if (filled < kLineBytes) continue;
    if (from > 0) to = std::copy(stage.data() + from, stage.data() + kLineBytes, to);
    const int64_t first = from > 0 ? kLineBytes : 0, last = filled / kLineBytes * kLineBytes;
    const int64_t row_done_bytes = odometer.place_in_row() * row.src_stride_bytes;
    fetch.row_bytes = odometer.src_bytes() - row_done_bytes;
    fetch.first_line = std::abs(row_done_bytes) / kLineBytes;
    stream_lines(stage.data() + first, to, last - first, fetch);
    to += last - first;
    std::memcpy(stage.data(), stage.data() + last, kLineBytes);
    from = 0;
    filled -= last;
  }
  std::copy(stage.data() + from, stage.data() + filled, to);
}

}  // namespace slicecheck::impl::cpu
