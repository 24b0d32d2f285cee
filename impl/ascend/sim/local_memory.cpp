#include "impl/ascend/sim/local_memory.h"

#include <algorithm>
#include <cstring>

namespace slicecheck::ascend_sim::detail {

void check_inside(const char* operand, Local place, int64_t bytes) {
  if (place.address + bytes <= place.end) return;
  fail(Rule::kBounds, operand, " needs bytes ", place.address - place.begin, " to ",
       place.address - place.begin + bytes - 1, " of a local buffer of ", place.end - place.begin);
}

void check_operand(const char* operand, Local place, int64_t bytes) {
  if (place.address % kBlockBytes != 0) {
    fail(Rule::kAlignment, operand, " starts at byte ", place.address - place.begin,
         " of its local buffer, which is no multiple of 32");
  }
  check_inside(operand, place, bytes);
}

LocalMemory::LocalMemory(const Chip& chip, Pipes& pipes)
    : pipes_(pipes),
      data_(whole_blocks(chip.buffer_bytes)),
      taint_(data_.size()),
      blocks_(data_.size() / kBlockBytes) {}

LocalMemory::Block& LocalMemory::block(int64_t number) {
  Block& state = blocks_[number];
  if (state.epoch != epoch_) {
    state = {.epoch = epoch_};
    std::memset(&data_[number * kBlockBytes], kGarbage, kBlockBytes);
    std::memset(&taint_[number * kBlockBytes], kFresh, kBlockBytes);
  }
  return state;
}

LocalMemory::Span LocalMemory::peek(int64_t address, int64_t bytes) {
  for (int64_t number = address / kBlockBytes; number * kBlockBytes < address + bytes; ++number) block(number);
  return at(address);
}

LocalMemory::Span LocalMemory::read(int64_t address, int64_t bytes) {
  for (int64_t number = address / kBlockBytes; number * kBlockBytes < address + bytes; ++number) {
    Block& state = block(number);
    pipes_.require_order(state.writer, state.written, "reads", "writes");
    state.read[index_of(pipes_.pipe())] = pipes_.stamp();
  }
  return at(address);
}

// Whatever came before a write is behind it, so only the last write of a block is kept.
LocalMemory::Span LocalMemory::write(int64_t address, int64_t bytes) {
  for (int64_t number = address / kBlockBytes; number * kBlockBytes < address + bytes; ++number) {
    Block& state = block(number);
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe)
      pipes_.require_order(static_cast<Pipe>(pipe), state.read[pipe], "overwrites", "reads");
    pipes_.require_order(state.writer, state.written, "overwrites", "writes");
    state.written = pipes_.stamp();
    state.writer = pipes_.pipe();
  }
  return at(address);
}

bool LocalMemory::written_by_current_call(int64_t address) const {
  const Block& state = blocks_[address / kBlockBytes];
  return state.epoch == epoch_ && state.written == pipes_.stamp();
}

const uint8_t* LocalMemory::read_defined(int64_t address, int64_t bytes, const char* uses) {
  const Span span = read(address, bytes);
  uint8_t joined = kDefined;
  for (int64_t i = 0; i < bytes; ++i) joined |= span.taint[i];
  if (joined == kDefined || !enforces(Rule::kUndefined)) return span.data;
  const uint8_t* first = std::find_if(span.taint, span.taint + bytes, [](uint8_t taint) { return taint != kDefined; });
  fail(Rule::kUndefined, "it ", uses, " byte ", first - taint_.data(), " of the unified buffer, which comes from ",
       (*first & kOutside) != 0  ? "a register's load outside its buffer"
       : (*first & kFiller) != 0 ? "a copy's filler"
                                 : "memory that was never written");
}

}  // namespace slicecheck::ascend_sim::detail
