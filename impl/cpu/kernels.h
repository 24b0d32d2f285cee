// The kernels, compiled for each CPU target and chosen at run time. Each takes rows of any length.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/cpu/job.h"

namespace slicecheck::impl::cpu {

// kRepeated, kMemcpy, kScrambled, kContiguous, kFill, and the streamed forms of the last two, whose stores are ordered
// only after finish_streaming().
Kernel contiguous_kernel(Path path, Reach reach = Reach::kNear);

// One run, by vectors. memcpy may use a string move, which is no match for them inside L1.
void copy_small(const std::byte* src, std::byte* dst, int64_t bytes);

// One run, with the pattern in registers.
void fill_small(Pattern pattern, std::byte* dst, int64_t bytes, int64_t width_bytes);

// For a packed output. The step, in elements, is -1, or for a width below 16 from 2 to 4 in size.
// It heeds the job's reach and order in rows of at least kLongStepRowBytes.
inline constexpr int64_t kLongStepRowBytes = 512;
Kernel step_kernel(int width_bytes, int64_t step);

// kMoves, kScrambled, kListedMoves, kListedPlaces and those of a fill, or kGathered for a run that is one element.
// It is for a job of that depth.
inline constexpr int64_t kLongestMove = 256, kLongestListedMove = 64;
Kernel move_kernel(Path path, int64_t run_bytes, int depth);

// kScattered or kFillMasked, or null on a target that cannot mask a store of bytes. A fill's stride is a multiple of
// the width, above the run's length, and at most kWidestMaskedStride.
inline constexpr int64_t kWidestMaskedStride = 32;
Kernel masked_kernel(Path path);

// kShuffled.
Kernel shuffle_kernel(int loads);

// kPacked, for groups of 12 bytes from one load, whose reach is at most five groups. It heeds a streamed reach.
Kernel pack_kernel(int64_t group_stride_bytes);

// kPermuted or kListedPermutes, or null on a target whose vectors are shorter than a line. A group is `in_pairs` if
// its width and its strides are all even.
Kernel permute_kernel(Path path, int loads, bool in_pairs, int64_t group_bytes);

// kTiled takes any strides. The others need a width below 16 and a packed output. For kTransposed, consecutive rows are
// adjacent in the input. For kInterleaved, a unit has one element from each of 2 to 4 planes: the axis after the job's
// loops.
Kernel across_kernel(Path path, int width_bytes, int64_t planes);

// How far ahead of its use input is fetched: from beyond a core's own caches, and from memory.
inline constexpr int64_t kFarAheadBytes = 2048, kStreamedAheadBytes = 6144;

// Rows of input that are wanted soon: so many `lines` of them for each line that is written.
struct Fetch {
  const std::byte* input;
  int64_t row_bytes;   // from there to the current row, of which `first_line` lines are done
  int64_t lead_bytes;  // from the work to what is fetched
  int64_t first_line, row_lines;
  int64_t step_bytes, rows_stride_bytes;
  int lines;
};

// Writes whole cache lines past the caches.
void stream_lines(const std::byte* src, std::byte* dst, int64_t bytes, const Fetch& fetch);
void finish_streaming();

// Whether the chosen target's vectors are whole cache lines, which it can mask by the byte.
inline bool has_line_vectors() { return masked_kernel(Path::kFillMasked) != nullptr; }
inline Paths target_paths() { return has_line_vectors() ? kAllPaths : bit(Path::kFillScrambled) - 1; }

// The Highway target that the kernels run on, such as "AVX2".
const char* target_name();

}  // namespace slicecheck::impl::cpu
