// The outer loops of a slice: cores, descriptors of five loops, and batches of rows.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "harness/faults/fault.h"
#include "harness/faults/kernels.h"
#include "harness/faults/row.h"

namespace slicecheck::faults {
namespace {

constexpr int64_t kBytesPerCore = 1024, kShortRowBytes = 32, kWideRowBytes = 256, kTransposeSide = 16;
constexpr int64_t kShortRowBatch = 255, kRowBatch = 4095;
constexpr size_t kDescriptorLoops = 5;

int64_t output_bytes(const Source& source, Loops loops) {
  int64_t bytes = source.width;
  for (const Loop& loop : loops) bytes *= loop.count;
  return bytes;
}

void transpose(const Source& source, Loop rows, Loop row, const std::byte* from, std::byte* to) {
  for (int64_t top = 0; top < rows.count; top += kTransposeSide) {
    for (int64_t left = 0; left < row.count; left += kTransposeSide) {
      const int64_t height = std::min(kTransposeSide, rows.count - top);
      const int64_t length = std::min(kTransposeSide, row.count - left);
      if (on(kTransposeCornerSkipped) && height < kTransposeSide && length < kTransposeSide) continue;
      for (int64_t i = top; i < top + height; ++i) {
        copy_row(source, {length, row.pitch}, from + i * rows.pitch + left * row.pitch,
                 to + (i * row.count + left) * source.width);
      }
    }
  }
}

void copy_batch(const Source& source, Loop rows, int64_t row_bytes, const std::byte* from, std::byte* to) {
  const int64_t pitch = on(kRowPitchIn16Bits) ? static_cast<int16_t>(rows.pitch) : rows.pitch;
  const bool aligned =
      row_bytes % 16 == 0 && source.misalignment(from, 16) == 0 && (pitch % 16 == 0 || on(kOnlyFirstRowAligned));
  for (int64_t i = 0; i < rows.count; ++i) {
    const int64_t start = aligned ? i * pitch & ~int64_t{15} : i * pitch;  // an aligned load ignores the low bits
    copy_contiguous(source, row_bytes, from + start, to + i * row_bytes);
  }
}

void copy_contiguous_rows(const Source& source, Loop rows, int64_t row_bytes, const std::byte* from, std::byte* to) {
  const bool is_short = row_bytes <= kShortRowBytes;
  const int64_t batch = is_short ? kShortRowBatch + (on(kRepeatOf256Rows) ? 1 : 0) : kRowBatch;
  for (int64_t at = 0; at < rows.count; at += batch) {
    const int64_t count = std::min(batch, rows.count - at);
    const int64_t skipped = !is_short && on(kSecondRowBatchRestarts) ? 0 : at;
    copy_batch(source, {is_short ? static_cast<uint8_t>(count) : count, rows.pitch}, row_bytes,
               from + skipped * rows.pitch, to + at * row_bytes);
  }
}

void copy_matrix(const Source& source, Loop rows, Loop row, const std::byte* from, std::byte* to) {
  const int64_t row_bytes = row.count * source.width;
  if (row.pitch == source.width) return copy_contiguous_rows(source, rows, row_bytes, from, to);
  if (rows.pitch == source.width && std::min(rows.count, row.count) >= kTransposeSide) {
    return transpose(source, rows, row, from, to);
  }
  for (int64_t i = 0; i < rows.count; ++i) copy_row(source, row, from + i * rows.pitch, to + i * row_bytes);
}

// Three to five loops. Counters step through those outside the matrix.
void copy_descriptor(const Source& source, Loops loops, const std::byte* from, std::byte* to) {
  const int counters = static_cast<int>(loops.size()) - 2;
  const Loop rows = loops[counters], row = loops.back();
  const int64_t matrix_bytes = output_bytes(source, loops.last(2)), bytes = output_bytes(source, loops);
  const bool adjacent =
      on(kUnalignedPlanesAdjacent) && counters == 1 && row.pitch == source.width && source.misalignment(from, 16) != 0;
  const int last_carry = on(kCarryStopsEarly) ? std::max(counters - 2, 0) : 0;
  std::array<int64_t, kDescriptorLoops> position{};
  for (int64_t done = 0, offset = 0; done < bytes; done += matrix_bytes) {
    copy_matrix(source, rows, row, from + offset, to + done);
    for (int level = counters - 1; level >= last_carry; --level) {
      const int64_t pitch = adjacent ? rows.count * rows.pitch : loops[level].pitch;
      offset += pitch;
      if (++position[level] < loops[level].count) break;
      offset -= position[level] * (on(kFourLoopsForwardRewind) && counters == 2 ? std::abs(pitch) : pitch);
      position[level] = 0;
    }
  }
}

// The host runs the loops that a descriptor cannot hold.
void copy_nest(const Source& source, Loops loops, const std::byte* from, std::byte* to) {
  if (loops.size() <= kDescriptorLoops) return copy_descriptor(source, loops, from, to);
  const Loops host = loops.first(loops.size() - kDescriptorLoops), device = loops.last(kDescriptorLoops);
  const int64_t launches = output_bytes(source, loops) / output_bytes(source, device);
  const int64_t output_pitch = output_bytes(source, on(kSixthLoopOutputPitch) ? device.subspan(1) : device);
  for (int64_t launch = 0; launch < launches; ++launch) {
    int64_t rest = launch, offset = 0;
    for (size_t i = 0; i < host.size(); ++i) {
      const Loop& loop = host[on(kHostLoopsSwapped) ? i : host.size() - 1 - i];
      offset += rest % loop.count * loop.pitch;
      rest /= loop.count;
    }
    copy_descriptor(source, device, from + offset, to + launch * output_pitch);
  }
}

int64_t core_count(const Source& source, Loops loops) {
  return std::clamp<int64_t>(output_bytes(source, loops) / kBytesPerCore, 1, std::min(kCores, loops[0].count));
}

// Each core takes the same number of rows, until they run out.
void split_rows(const Source& source, Loops loops, const std::byte* from, std::byte* to) {
  const Loop rows = loops[0], row = loops[1];
  const int64_t cores = core_count(source, loops);
  const int64_t share = (on(kRemainderRowsDropped) ? rows.count : rows.count + cores - 1) / cores;
  for (int64_t core = 0; core < cores; ++core) {
    const int64_t first = core * share, count = std::min(share, rows.count - first);
    if (count < 0 && on(kLastCoreNegativeShare)) std::abort();
    if (count <= 0) continue;
    copy_matrix(source, {count, rows.pitch}, row, from + first * rows.pitch, to + first * row.count * source.width);
  }
}

// The first cores take one block of the outermost loop more than the others.
void split_blocks(const Source& source, Plan plan, const std::byte* from, std::byte* to) {
  const Loop blocks = plan.storage[0];
  const int64_t cores = core_count(source, plan.loops()), share = blocks.count / cores, extra = blocks.count % cores;
  const int64_t block_bytes = output_bytes(source, plan.loops().subspan(1));
  for (int64_t core = 0; core < cores; ++core) {
    const int64_t earlier_extras = core < extra ? core : on(kLateCoresStartEarly) ? 0 : extra;
    const int64_t first = core * share + earlier_extras;
    plan.storage[0].count = core < extra ? share + 1 : share;
    copy_nest(source, plan.loops(), from + first * blocks.pitch, to + first * block_bytes);
  }
}

}  // namespace

void run_copy(const slicecheck_call& call, const Plan& plan, std::byte* output) {
  const auto* origin = static_cast<const std::byte*>(call.tensor.data);
  if (on(kViewOffsetTwice)) origin += call.offset_elements * (call.tensor.dtype.bits / 8);
  const Source source{call.dtype, plan.width, origin};
  const std::byte* from = origin + plan.offset;
  const Loops loops = plan.loops();
  if (loops.size() == 1) return copy_row(source, loops[0], from, output);
  if (loops.size() > 2) return split_blocks(source, plan, from, output);
  if (loops[1].count * plan.width >= kWideRowBytes) return split_rows(source, loops, from, output);
  copy_matrix(source, loops[0], loops[1], from, output);
}

}  // namespace slicecheck::faults
