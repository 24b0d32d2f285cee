// Axis arithmetic for the front ends. It stays within 64 bits for any int64 argument.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "impl/front/slice.h"

namespace slicecheck::impl {

inline constexpr size_t kMaxEntries = kMaxOutputRank - kMaxRank;

inline bool is_int32(int64_t value) { return value == static_cast<int32_t>(value); }
inline uint64_t magnitude(int64_t value) { return value < 0 ? 0 - static_cast<uint64_t>(value) : value; }
inline int64_t from_back(int64_t index, int64_t size) { return index < 0 ? index + size : index; }
inline int64_t step_of(const Lists& lists, size_t entry) { return lists.steps ? (*lists.steps)[entry] : 1; }
inline bool has_bit(int64_t mask, size_t entry) { return ((static_cast<uint64_t>(mask) >> entry) & 1U) != 0; }

// The arithmetic progression from `first` towards `limit`, which it does not reach.
struct Run {
  int64_t first, step, count;

  static Run between(int64_t first, int64_t limit, int64_t step) {
    const int64_t distance = step > 0 ? limit - first : first - limit;
    if (distance <= 0) return {0, 1, 0};
    const uint64_t stride = magnitude(step), last = distance - 1;
    if (stride > last) return {first, 1, 1};
    // A division would be a fifth of a tiny call, and a compiler drops a test for 1 before it.
    return {first, step, static_cast<int64_t>(stride <= 2 ? last >> (stride - 1) : last / stride) + 1};
  }

  // Python's clamping. A backward start stops at `least_start`: -1 selects nothing, 0 the first element.
  static Run clamped(int64_t size, const Subscript& slice, int64_t least_start) {
    // By value, since std::clamp's references go through memory. The upper bound wins, so an empty axis gives nothing.
    const auto clamp = [size](int64_t index, int64_t least, int64_t most) {
      index = from_back(index, size);
      index = index < least ? least : index;
      return index > most ? most : index;
    };
    if (slice.step > 0) {
      const int64_t first = slice.has_start ? clamp(slice.start, 0, size) : 0,
                    limit = slice.has_stop ? clamp(slice.stop, 0, size) : size;
      if (slice.step > 1) return between(first, limit, slice.step);
      return limit > first ? Run{first, 1, limit - first} : Run{0, 1, 0};
    }
    return between(slice.has_start ? clamp(slice.start, least_start, size - 1) : size - 1,
                   slice.has_stop ? clamp(slice.stop, -1, size - 1) : -1, slice.step);
  }
};

// Writes a region one axis at a time, outermost first.
class RegionBuilder {
 public:
  explicit RegionBuilder(Region& region) : region_(region) { region.rank = region.output_rank = 0; }

  void keep(Run run) {
    region_.axes[region_.rank++] = {run.first, run.step, run.count, region_.output_rank};
    region_.output_sizes[region_.output_rank++] = run.count;
  }
  void keep_whole(int64_t size) { keep({0, 1, size}); }
  void drop(int64_t position) { region_.axes[region_.rank++] = {position, 1, 1, -1}; }
  void insert() { region_.output_sizes[region_.output_rank++] = 1; }

 private:
  Region& region_;
};

// Checks the limits of rank and length and, if `int32`, the width of every index.
Status check_limits(Ints shape, const Lists& lists, bool int32);
// The same, and that `end` and `steps` are as long as `begin`.
Status check_parallel(Ints shape, const Lists& lists, bool int32);

}  // namespace slicecheck::impl
