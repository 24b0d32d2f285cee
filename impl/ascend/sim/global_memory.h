// The buffers of global memory. For each byte of an output it keeps which core has touched it in this launch.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "impl/ascend/sim/pipes.h"
#include "impl/ascend/sim/rows.h"

namespace slicecheck::ascend_sim::detail {

inline constexpr int kMostCores = 126;

class GlobalMemory {
 public:
  explicit GlobalMemory(Pipes& pipes) : pipes_(pipes) {}

  // `home` is where an output is copied back to, and null for an input.
  uint8_t* add(const void* contents, void* home, size_t bytes, size_t skew_bytes);
  void clear();
  uint64_t total_bytes() const;

  void begin_launch();
  void begin_core(int core);
  void end_launch();

  // These record an access by the current call, report a broken rule, and return the address of the first row.
  const uint8_t* read(Global place, const Rows& rows);
  uint8_t* write(Global place, const Rows& rows);
  // A scalar store, which takes the whole cache line with it.
  uint8_t* write_through_cache(Global place, int64_t bytes);

 private:
  struct Buffer {
    std::vector<uint8_t> storage, marks;
    uint8_t* data = nullptr;
    int64_t bytes = 0;
    void* home = nullptr;
  };
  struct Access {
    const uint8_t* first;
    Rows rows;
    Stamp stamp;
    bool writes;
  };

  Buffer& buffer_of(Global place, const Rows& rows, bool writes, int64_t& offset);
  void touch(Buffer& buffer, int64_t offset, const Rows& rows, bool writes);
  void check_other_cores(const Buffer& buffer, int64_t offset, int64_t bytes, bool writes) const;
  void check_own_accesses(const Access& access);

  Pipes& pipes_;
  std::deque<Buffer> buffers_;  // those from `count_` on are kept for their storage, if that is small
  size_t count_ = 0;
  uint8_t own_mark_ = 0;
  std::array<std::vector<Access>, kPipeCount> accesses_;  // this core's, to outputs
};

}  // namespace slicecheck::ascend_sim::detail
