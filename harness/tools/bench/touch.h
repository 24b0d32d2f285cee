// A yardstick that moves no data: it loads one byte from each cache line that a call must read, and stores one to each
// that it must write. A kernel can beat it only by writing past the caches, or by fetching early.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/model/case.h"
#include "harness/worker/workload_memory.h"

namespace slicecheck {

// A set of cache lines, counted from the start of some memory.
struct CacheLines {
  struct Series {
    int64_t first_bytes, stride_bytes, count;
  };
  std::vector<uint32_t> all;  // ascending
  // The same again. Evenly spaced lines need no list, whose own loads would count.
  std::vector<Series> series;
  std::vector<uint32_t> others;
};

class Touch {
 public:
  // The call is valid, and `memory` is for it.
  Touch(const Call& call, const WorkloadMemory& memory);

  int64_t lines_read() const { return std::ssize(read_.all); }
  int64_t lines_written() const { return std::ssize(written_.all); }

  // Samples of its seconds: with all loads before the stores, or with a few before each. Either may be the faster.
  std::vector<double> take_turn_apart() const;
  std::vector<double> take_turn_mixed() const;
  bool can_mix() const { return lines_written() > 0 && 2 * lines_read() >= lines_written(); }

 private:
  const uint8_t* input_;
  uint8_t* target_;
  CacheLines read_, written_;
};

}  // namespace slicecheck
