// A yardstick that moves no data: it loads one byte from each cache line that a call must read, and stores one to each
// that it must write. A kernel can beat it by writing whole lines, which need not be fetched first.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/model/case.h"
#include "harness/worker/workload_memory.h"

namespace slicecheck {

// A set of cache lines, each as the offset of its first byte in some memory.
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

  // The ways that suit the call, of which any may be the fastest.
  enum class Way : uint8_t {
    kLoadsFirst,
    kMixed,        // a few loads before each store
    kFetched,      // the same, with prefetches
    kMixedSeries,  // a load before each store, with no list to take room in the cache
    kScrambled,    // loads first, in an order that the processor does not fetch ahead of
    kMixedScrambled
  };
  std::vector<Way> ways() const;

  // Samples of the seconds that it takes.
  std::vector<double> take_turn(Way way) const;

 private:
  int64_t loads_for_store() const { return (lines_read() + lines_written() / 2) / lines_written(); }

  const uint8_t* input_;
  uint8_t* target_;
  CacheLines read_, written_;
};

}  // namespace slicecheck
