// The contents of input buffers.
#pragma once

#include <array>
#include <cstdint>

#include "harness/model/case.h"

namespace slicecheck {

// Pattern 0 is the case's own data. Seeded data is random bits, with every third value one that arithmetic would
// damage: a NaN with a payload, -0.0, a subnormal, an infinity, an extreme integer. Plain data is runs of 0, 1, -1 and
// the like. Saved cases depend on both, so they never change.
//
// Narrow types have too few values to tell all elements apart in one run, so there are more patterns. Pattern 1
// is the complement of the seed's random bits, and each of the rest spells a digit of every element's position. Given
// bytes have one pattern only.
class InputData {
 public:
  static int data_pattern_count(const Case& c, int64_t buffer_elements);

  // The input's buffer and then the value's, gaps included. They last until the next call.
  const uint8_t* buffer(const Case& c, const Inputs& inputs, int data_pattern);

 private:
  const uint8_t* seeded(Dtype dtype, uint64_t seed, int64_t elements);
  const uint8_t* plain(Dtype dtype, const Data& data, int64_t elements);

  // A seed is a starting point in one cycle of values, so all seeds share a small cache. By lane width; 0 is bool.
  std::array<Bytes, 9> cycles_;
  std::array<Bytes, kDtypeCount> plain_values_;
  Bytes scratch_;
};

}  // namespace slicecheck
