// The output to offer with an invalid slice: the one that an operator would expect if it let the mistake through.
// With any other, the vendor could reject the call for the output's shape alone.
#pragma once

#include <slicecheck/backend.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace slicecheck::backends::cann {

struct Ranges {
  std::span<const int64_t> begin, end, steps;
};

inline size_t whole_entries(const Ranges& ranges) {
  return std::min({ranges.begin.size(), ranges.end.size(), ranges.steps.size()});
}

// How many positions entry `i` takes from an axis.
inline int64_t range_length(int64_t size, const Ranges& ranges, size_t i, bool open_begin = false,
                            bool open_end = false) {
  const int64_t step = ranges.steps[i] == 0 ? 1 : ranges.steps[i];
  const bool forward = step > 0;
  const int64_t low = forward ? 0 : -1, high = size + low;
  const auto clamped = [&](int64_t bound) { return std::clamp(bound < 0 ? bound + size : bound, low, high); };
  const int64_t first = forward ? low : high, last = forward ? high : low;
  const int64_t distance = (open_end ? last : clamped(ranges.end[i])) - (open_begin ? first : clamped(ranges.begin[i]));
  if (forward) return distance > 0 ? (distance - 1) / step + 1 : 0;
  return distance < 0 ? (distance + 1) / step + 1 : 0;
}

// This and the next skip entries that have no axis or that a list lacks, and read a zero step as 1.
inline std::vector<int64_t> lenient_strided_shape(std::span<const int64_t> input, const Ranges& ranges,
                                                  std::span<const int64_t, 5> masks) {
  if (std::ranges::count(input, 0) > 0) return {input.begin(), input.end()};  // the vendor then ignores the output
  const size_t entries = std::min<size_t>(whole_entries(ranges), 64);
  const auto has = [&](slicecheck_mask mask, size_t i) { return (masks[mask] >> i & 1) != 0; };
  std::vector<int64_t> shape;
  size_t axis = 0;
  for (size_t i = 0; i < entries; ++i) {
    if (has(SLICECHECK_ELLIPSIS_MASK, i)) {
      size_t later = 0;  // axes that the remaining entries take
      for (size_t j = i + 1; j < entries; ++j)
        later += has(SLICECHECK_ELLIPSIS_MASK, j) || has(SLICECHECK_NEW_AXIS_MASK, j) ? 0 : 1;
      while (axis + later < input.size()) shape.push_back(input[axis++]);
    } else if (has(SLICECHECK_NEW_AXIS_MASK, i)) {
      shape.push_back(1);
    } else if (axis < input.size()) {
      const int64_t size = input[axis++];
      if (!has(SLICECHECK_SHRINK_AXIS_MASK, i))
        shape.push_back(range_length(size, ranges, i, has(SLICECHECK_BEGIN_MASK, i), has(SLICECHECK_END_MASK, i)));
    }
  }
  while (axis < input.size()) shape.push_back(input[axis++]);
  return shape;
}

inline std::vector<int64_t> lenient_axes_shape(std::span<const int64_t> input, const Ranges& ranges,
                                               std::span<const int64_t> axes) {
  std::vector<int64_t> shape(input.begin(), input.end());
  for (size_t i = 0; i < std::min(whole_entries(ranges), axes.size()); ++i) {
    const int64_t axis = axes[i] < 0 ? axes[i] + std::ssize(input) : axes[i];
    if (axis >= 0 && axis < std::ssize(input)) shape[axis] = range_length(input[axis], ranges, i);
  }
  return shape;
}

}  // namespace slicecheck::backends::cann
