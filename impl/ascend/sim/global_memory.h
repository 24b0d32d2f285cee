// The buffers of global memory. For each byte of an output it keeps which core has touched it in this launch.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "impl/ascend/sim/pipes.h"
#include "impl/ascend/sim/rows.h"

namespace slicecheck::ascend_sim::detail {

inline constexpr int kMostCores = 126;

class GlobalMemory {
 public:
  enum class Kind : uint8_t { kInput, kOutput, kWorkspace };

  GlobalMemory(const Chip& chip, Pipes& pipes) : chip_(chip), pipes_(pipes) {}

  // `home` is where an output is copied back to.
  uint8_t* add(Kind kind, const void* contents, void* home, size_t bytes, size_t skew_bytes);
  void share(const void* host, size_t bytes) { shared_ = {static_cast<const uint8_t*>(host), bytes}; }
  void clear();
  uint64_t total_bytes() const;

  // At a launch, and when all cores have met.
  void forget_accesses();
  void begin_core(int core);
  void end_launch();

  // These record an access by the current call, report a broken rule, and return the address of the first row.
  const uint8_t* read(Global place, const Rows& rows);
  uint8_t* write(Global place, const Rows& rows);
  // A scalar store, which takes the whole cache line with it.
  uint8_t* write_through_cache(Global place, int64_t bytes);

  // For an access through a plain pointer, which may be to any memory of the process.
  bool may_hold(uintptr_t address) const { return address >= lowest_ && address < highest_; }
  void check_raw(uintptr_t address, int64_t bytes, bool writes);

 private:
  struct Unmap {
    size_t bytes;
    void operator()(uint8_t* mapping) const;
  };
  struct Buffer {
    // Wide margins that take no access keep a stray pointer from other memory.
    std::unique_ptr<uint8_t, Unmap> mapping{nullptr, {0}};
    size_t room = 0;
    std::vector<uint8_t> own_marks;  // as far as the launch has touched it
    bool is_shared = false;          // then `data` is the host's, and the mapping has its marks
    uint8_t* data = nullptr;
    int64_t bytes = 0;
    int64_t usable_bytes = 0;  // with the rest of its last block, unless the rule forbids that
    int64_t used_bytes = 0;    // of a workspace
    Kind kind = Kind::kInput;
    void* home = nullptr;

    const uint8_t* marks() const { return is_shared ? mapping.get() : own_marks.data(); }
    uint8_t* marks() { return is_shared ? mapping.get() : own_marks.data(); }
  };
  struct Access {
    const uint8_t* first;
    Rows rows;
    Stamp stamp;
    bool writes;
  };

  uint8_t* add_shared(Kind kind, const void* host, size_t bytes);
  Buffer& buffer_of(Global place, const Rows& rows, bool writes, int64_t& offset);
  static void check_bounds(const Buffer& buffer, int64_t offset, int64_t span, bool writes);
  // Returns whether the launch has touched any of the bytes before.
  bool mark(Buffer& buffer, int64_t offset, int64_t bytes, bool writes);
  void touch(Buffer& buffer, int64_t offset, const Rows& rows, bool writes);
  void check_other_cores(const Buffer& buffer, int64_t offset, int64_t bytes, bool writes) const;
  void check_own_accesses(const Access& access);

  const Chip& chip_;
  Pipes& pipes_;
  uintptr_t lowest_ = UINTPTR_MAX, highest_ = 0;  // of the mappings
  std::deque<Buffer> buffers_;                    // those from `count_` on are kept for their storage, if that is small
  size_t count_ = 0;
  std::span<const uint8_t> shared_;
  uint8_t own_mark_ = 0;
  std::array<std::vector<Access>, kPipeCount> accesses_;  // this core's, to outputs
};

}  // namespace slicecheck::ascend_sim::detail
