// The tf and onnx rules: from a call's arguments to the positions that it takes on each axis.
#pragma once

#include <array>
#include <cstdint>

#include "harness/backends/support.h"

namespace slicecheck::faults {

using backends::IntSpan;

inline constexpr int kMaxRank = 16, kMaxEntries = 31;

struct Range {
  int64_t first = 0, step = 1, count = 0;
};

struct Region {
  std::array<Range, kMaxRank> ranges;  // by input axis
  std::array<int64_t, kMaxRank + kMaxEntries> output_sizes;
  size_t output_rank = 0;

  IntSpan output_shape() const { return {output_sizes.data(), output_rank}; }
  void add_output(int64_t size) { output_sizes[output_rank++] = size; }
};

// Returns why the call is invalid, or null.
const char* resolve(const slicecheck_call& call, Region& region);

}  // namespace slicecheck::faults
