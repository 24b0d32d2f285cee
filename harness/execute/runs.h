// Data as real tensors have it, on which kernels take short cuts: stretches of zeros, of one constant, of equal
// neighbours, or of rows that repeat, with a few other elements among them. The seed picks how long and how few.
#pragma once

#include <span>

#include "harness/model/case.h"

namespace slicecheck {

class Runs {
 public:
  Runs(const Call& call, uint64_t seed);

  // Any elements of the buffer. Safe in a signal handler.
  void write(int64_t first, int64_t count, uint8_t* to) const;

 private:
  template <class Width>
  void put_random(Width width, uint64_t key, uint8_t* to) const;
  const Element& constant(uint64_t key) const { return constants_[key % constants_.size()]; }
  template <class Width>
  void write_stretch(Width width, int64_t stretch, int64_t first, int64_t count, uint8_t* to) const;

  Dtype dtype_;
  std::span<const Element> constants_;
  uint64_t key_;
  int64_t row_ = 1, stretch_ = 1;  // in elements
  int64_t spacing_ = 1;            // each block of so many elements has one that differs
};

}  // namespace slicecheck
