// The contents of input buffers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "harness/execute/arena.h"
#include "harness/execute/runs.h"
#include "harness/model/case.h"

namespace slicecheck {

// Pattern 0 is the case's own data. Seeded data is random bits, with every third value one that arithmetic would
// damage: a NaN with a payload, -0.0, a subnormal, an infinity, an extreme integer. Plain data is runs of 0, 1, -1 and
// the like, and runs.h has the last kind. Saved cases depend on them all, so they never change.
//
// Narrow types have too few values to tell all elements apart in one run, so there are more patterns. Pattern 1
// is the complement of the seed's random bits, and each of the rest spells a digit of every element's position. Given
// bytes have one pattern only.
class InputData {
 public:
  static int data_pattern_count(const Case& c, int64_t buffer_elements);

  // The input's buffer and then the value's, gaps included. They last until the next call. Throws InputError if the
  // input is huge.
  const uint8_t* buffer(const Case& c, const Inputs& inputs, int data_pattern);

  // For parts of a buffer of seeded data: after choose(), write() gives any of its elements, and is safe in a signal
  // handler.
  void choose(const Case& c, int64_t buffer_elements, int data_pattern);
  void write(int64_t first, int64_t count, uint8_t* to) const;
  // The first element, between these bytes of the buffer, that is not as write() gives it.
  std::optional<int64_t> first_change(const uint8_t* buffer, size_t begin, size_t end);

 private:
  // The elements from any position on are those of `bytes` from `start` on, round and round.
  struct Cycle {
    std::span<const uint8_t> bytes;
    size_t start = 0;
  };
  Cycle seeded(Dtype dtype, uint64_t seed, int64_t elements);
  Cycle plain(Dtype dtype, uint64_t seed, int64_t elements);

  Dtype dtype_{};
  Values values_{};
  int data_pattern_ = 0;
  Cycle cycle_;
  std::optional<Runs> runs_;
  // A seed is a starting point in one cycle of values, so all seeds share a small cache. By lane width; 0 is bool.
  std::array<Bytes, 9> cycles_;
  std::array<Bytes, kDtypeCount> plain_values_;
  Bytes plain_of_seed_;
  Arena scratch_{0, 0};
};

}  // namespace slicecheck
