// A plan with its kernel chosen: nested loops over units, of which the kernel takes the two innermost.
//
// A unit is what the kernel treats as one: an element, a short run of bytes, or some inner axes that a table describes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "impl/cpu/paths.h"
#include "impl/plan.h"

namespace slicecheck::impl::cpu {

inline constexpr int64_t kLineBytes = 64;

using Axis = Plan::Axis;
struct Job;

// Handles `rows.extent` rows of `row.extent` units. For a fill, `src` is the Pattern. No kernel writes a byte that is
// not one of its units', or reads outside the span of a row. Inside that it may read gaps of less than 64 bytes,
// and no part of a longer one.
using Kernel = void (*)(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row);

// How a group of consecutive units, 16 bytes at most, is put together from 16-byte loads.
struct Shuffle {
  static constexpr int kMostLoads = 4;

  int64_t units;
  int64_t reach_units;  // how many must be left in the row for whole vectors to stay inside it
  int64_t lead_bytes;   // from a group's first unit to its lowest byte
  int64_t span_bytes;   // from there to past its highest
  int loads;
  std::array<uint8_t, 16> sources;  // of each output byte, from the lowest
};

// The same for 64 bytes at most, from consecutive 64-byte loads.
struct Permutation {
  static constexpr int kMostLoads = 4;

  int64_t units, lead_bytes, span_bytes;
  std::array<uint8_t, 64 + 8> sources;  // with room to write a word at any of them
};

// How a group of consecutive units goes from one 64-byte vector to another, of which it may take only some bytes.
struct Scatter {
  int64_t units;
  int64_t lead_bytes;                      // from a group's first unit to its lowest byte in the source
  int64_t src_span_bytes, dst_span_bytes;  // of one unit
  uint64_t dst_bits;                       // the bytes that a group writes
  std::array<uint8_t, 64> sources;         // of each of those, from the lowest
};

// Where each run of bytes in a unit lies, on the side that is not packed.
struct List {
  static constexpr int64_t kMostRuns = 256;

  int64_t runs;
  std::array<int64_t, kMostRuns> offsets_bytes;
};

// Whether the data fits a core's own caches, or is worth fetching early, or is also written past the caches.
enum class Reach : uint8_t { kNear, kFar, kStreamed };

struct Job {
  Kernel kernel;
  Path path;
  Reach reach;
  bool scrambles;  // whether it goes in the order of scramble.h
  int depth;
  int64_t unit_bytes;
  int64_t run_bytes;  // of the kernels that move runs
  int64_t src_offset_bytes, dst_offset_bytes;
  std::array<Axis, kMaxRank> loops;  // outermost first

  // Each is set only for the kernels that use it.
  Shuffle shuffle;
  Permutation permutation;
  Scatter scatter;
  List list;
};

// A job that runs once must repay the making of its tables in that run.
enum class Use : uint8_t { kOnce, kRepeatedly };

// The plan has elements.
void choose_copy(const Plan& plan, Use use, Job& job);
void choose_fill(const Plan& plan, Use use, Job& job);
// A copy whose units are the plan's elements, in its order.
void choose_copy_by_rows(const Plan& plan, Job& job);

// Makes the plan's innermost axes a shuffled unit, if they can be one and that beats moving runs of `run_bytes`.
bool prepare_shuffle(const Plan& plan, int64_t run_bytes, Job& job);
// The same for a permuted or a scattered unit, on a target that has the kernel.
bool prepare_permutation(const Plan& plan, Use use, Job& job);
bool prepare_scatter(const Plan& plan, int64_t run_bytes, Job& job);
// Makes the job's short inner loops a listed unit, and gives it the path but no kernel.
bool prepare_list(Path path, Use use, Job& job);

}  // namespace slicecheck::impl::cpu
