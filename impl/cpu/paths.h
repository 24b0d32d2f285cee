// The ways through the CPU kernels. A run says which it took, so that tests can tell that each has been checked.
#pragma once

#include <array>
#include <cstdint>

namespace slicecheck::impl::cpu {

enum class Path : uint8_t {
  kSmall,           // one run below 8 KiB, at once
  kFew,             // up to 32 elements on up to two axes: a plain loop
  kContiguous,      // runs above 256 bytes: aligned vector stores
  kMemcpy,          // long ones beyond L1: the C library
  kMoves,           // shorter runs, and elements at any stride: up to four moves of a fixed size
  kGathered,        // elements far apart, into a packed row: several loads for each store
  kListedMoves,     // moves under several short axes, from a table of offsets
  kListedPlaces,    // the same, with the offsets in the destination
  kRepeated,        // a row that repeats one element: a fill for each
  kReversed,        // a step of -1: lane permutes
  kStepped,         // steps of 2 to 4 in size: lane permutes
  kFetchedSteps,    // the same, with prefetches
  kStreamedSteps,   // the same, streamed
  kShuffled,        // a pattern of up to 16 bytes that repeats within 64: a byte shuffle for each of up to four loads
  kPacked,          // those, for pixels of three channels: shuffles joined into whole stores
  kInterleaved,     // two to four planes made into pixels: interleaving stores
  kTransposed,      // a view whose rows run across memory: tiles, transposed in registers
  kTiled,           // the same, where the strides do not allow registers
  kStreamed,        // rows above 256 bytes or long packed ones, from 20 MiB read and written: stores past the caches
  kStaged,          // any other dense output from that size: the same, from a 4 KiB buffer
  kThreaded,        // twice the pool's grain or more: equal ranges
  kShifted,         // sides that overlap with the same strides: in place, in the safe order
  kThroughScratch,  // any others that overlap: two copies
  kFill,            // the fills are as their namesakes above
  kFillSmall,
  kFillMoves,
  kFillListedMoves,
  kFillStreamed,
  kFillThreaded,
  // These are last, since only AVX-512 has them.
  kFillScrambled,
  kFillMasked,  // runs up to 32 bytes apart: a masked store for each line
  kScrambled,   // rows with gaps, beyond L1 and up to 4 MiB: in an order that is not fetched ahead
  kPermuted,    // a pattern of up to 64 bytes that repeats within 256: permutes of up to four loads, and a masked store
  kListedPermutes,  // those under several short axes, from a table of offsets
  kScattered        // a pattern with gaps or repeats, within 64 bytes on each side: a byte permute and a masked store
};

constexpr bool is_fill(Path path) { return path >= Path::kFill && path <= Path::kFillMasked; }

// In that order, then null.
inline constexpr std::array<const char*, 36> kPathNames{"small",
                                                        "few",
                                                        "contiguous",
                                                        "memcpy",
                                                        "moves",
                                                        "gathered",
                                                        "listed-moves",
                                                        "listed-places",
                                                        "repeated",
                                                        "reversed",
                                                        "stepped",
                                                        "fetched-steps",
                                                        "streamed-steps",
                                                        "shuffled",
                                                        "packed",
                                                        "interleaved",
                                                        "transposed",
                                                        "tiled",
                                                        "streamed",
                                                        "staged",
                                                        "threaded",
                                                        "shifted",
                                                        "through-scratch",
                                                        "fill",
                                                        "fill-small",
                                                        "fill-moves",
                                                        "fill-listed-moves",
                                                        "fill-streamed",
                                                        "fill-threaded",
                                                        "fill-scrambled",
                                                        "fill-masked",
                                                        "scrambled",
                                                        "permuted",
                                                        "listed-permutes",
                                                        "scattered",
                                                        nullptr};

using Paths = uint64_t;
inline constexpr Paths kAllPaths = (Paths{1} << (kPathNames.size() - 1)) - 1;
constexpr Paths bit(Path path) { return Paths{1} << static_cast<unsigned>(path); }

}  // namespace slicecheck::impl::cpu
