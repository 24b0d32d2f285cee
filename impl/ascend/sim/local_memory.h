// A core's unified buffer. Beside the bytes it keeps which of them are undefined, and who last touched each block.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "impl/ascend/sim/pipes.h"

namespace slicecheck::ascend_sim::detail {

// Why a byte is undefined. A byte's taint travels with it, and taints join with |.
enum Taint : uint8_t { kDefined = 0, kFresh = 1, kFiller = 2, kOutside = 4 };

// What an undefined byte holds.
inline constexpr uint8_t kGarbage = 0xdb;

// `bytes` from `place` on must lie in its tensor. `operand` names it in the message.
void check_inside(const char* operand, Local place, int64_t bytes);
// That, and a start on a block, as every copy and vector call needs.
void check_operand(const char* operand, Local place, int64_t bytes);

class LocalMemory {
 public:
  struct Span {
    uint8_t *data, *taint;
  };

  LocalMemory(const Chip& chip, Pipes& pipes);

  // All bytes become undefined. That is done to each block when it is next touched, so it costs nothing here.
  void restart() { ++epoch_; }
  void swap(LocalMemory& other) noexcept {
    std::swap(epoch_, other.epoch_);
    std::swap(data_, other.data_);
    std::swap(taint_, other.taint_);
    std::swap(blocks_, other.blocks_);
  }

  // These record an access by the current call, and report a race. The caller has checked the bounds.
  Span read(int64_t address, int64_t bytes);
  Span write(int64_t address, int64_t bytes);
  bool written_by_current_call(int64_t address) const;

  Span at(int64_t address) { return {data_.data() + address, taint_.data() + address}; }
  // The bytes as they stand, with no access recorded.
  Span peek(int64_t address, int64_t bytes);
  // Of a kernel's __ubuf__ pointer, which may point anywhere.
  int64_t address_of(uintptr_t pointer) const {
    return static_cast<int64_t>(pointer - reinterpret_cast<uintptr_t>(data_.data()));
  }

  // Like read(), for bytes that the call `uses` in a way that needs their values.
  const uint8_t* read_defined(int64_t address, int64_t bytes, const char* uses);

 private:
  struct Block {
    uint64_t epoch = 0;
    Stamp written = 0;
    Pipe writer = Pipe::kS;
    std::array<Stamp, kPipeCount> read{};
  };

  Block& block(int64_t number);

  Pipes& pipes_;
  uint64_t epoch_ = 1;
  std::vector<uint8_t> data_, taint_;
  std::vector<Block> blocks_;
};

}  // namespace slicecheck::ascend_sim::detail
