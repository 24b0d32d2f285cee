// A kernel's TPipe: the buffers that it has carved out of the unified buffer, and the queues over them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "impl/ascend/sim/pipes.h"

namespace slicecheck::ascend_sim::detail {

class Buffers {
 public:
  Buffers(const Chip& chip, Pipes& pipes) : chip_(chip), pipes_(pipes) {}

  void restart();
  void swap(Buffers& other) noexcept {
    std::swap(open_, other.open_);
    std::swap(owner_, other.owner_);
    std::swap(used_bytes_, other.used_bytes_);
    std::swap(buffers_, other.buffers_);
    std::swap(queues_, other.queues_);
  }
  void open(void* pipe);
  void close(void* pipe);
  void* pipe() const { return open_.empty() ? nullptr : open_.back(); }
  // Each TPipe carves from address 0, so only one at a time can have buffers.
  void claim(const void* pipe);
  void release(const void* pipe);

  // `address` with the bounds of the buffer that holds it, which are empty if none does.
  Local place_at(int64_t address) const;

  Local add_scratch(int64_t bytes);
  int add_queue(Event filled, int depth, int count, int64_t bytes);

  // Each of these sets or waits for one flag, which `orders` the pipes unless it is omitted on trial.
  Local allocate(int number, bool orders);
  void enqueue(int number, Local tensor, const Call& call, bool orders);
  Local dequeue(int number, bool orders);
  void free(int number, Local tensor, const Call& call, bool orders);

 private:
  enum class State : uint8_t { kFree, kHeld, kQueued };

  struct Buffer {
    Local place;
    State state = State::kFree;
    int flag = -1;      // the id that was set when it was queued or freed, until that is waited for
    uint64_t turn = 0;  // of a queued one: how many went into its queue before it
  };
  struct Queue {
    Event filled;
    int depth, first, count;
    int cursor = 0;
    uint64_t entered = 0, left = 0;

    Event emptied() const { return {filled.to, filled.from}; }
  };

  void drop_all();
  Queue& queue_at(int number);
  Buffer& held_buffer(const Queue& queue, Local tensor);
  void set_flag(Buffer& buffer, Event event, const Call& call, bool orders);
  void wait_flag(Buffer& buffer, Event event, bool orders);

  const Chip& chip_;
  Pipes& pipes_;
  std::vector<void*> open_;
  const void* owner_ = nullptr;
  int64_t used_bytes_ = 0;
  std::vector<Buffer> buffers_;
  std::vector<Queue> queues_;
};

}  // namespace slicecheck::ascend_sim::detail
