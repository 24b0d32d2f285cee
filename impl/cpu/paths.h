// The ways through the CPU kernels. A run says which it took, so that tests can tell that each has been checked.
#pragma once

#include <array>
#include <cstdint>

namespace slicecheck::impl::cpu {

enum class Path : uint8_t {
  kSmall,
  kContiguous,
  kMoves,
  kListedMoves,
  kReversed,
  kStepped,
  kFetchedSteps,
  kStreamedSteps,
  kShuffled,
  kPacked,
  kInterleaved,
  kTransposed,
  kTiled,
  kStreamed,
  kStaged,
  kThreaded,
  kFill,
  kFillSmall,
  kFillMoves,
  kFillListedMoves,
  kFillStreamed,
  kFillThreaded,
  kFillMasked  // last, since only some targets have it
};

// In that order, then null.
inline constexpr std::array<const char*, 24> kPathNames{
    "small",         "contiguous",        "moves",         "listed-moves",  "reversed",    "stepped",
    "fetched-steps", "streamed-steps",    "shuffled",      "packed",        "interleaved", "transposed",
    "tiled",         "streamed",          "staged",        "threaded",      "fill",        "fill-small",
    "fill-moves",    "fill-listed-moves", "fill-streamed", "fill-threaded", "fill-masked", nullptr};

using Paths = uint32_t;
inline constexpr Paths kAllPaths = (1U << (kPathNames.size() - 1)) - 1;
constexpr Paths bit(Path path) { return 1U << static_cast<unsigned>(path); }

}  // namespace slicecheck::impl::cpu
