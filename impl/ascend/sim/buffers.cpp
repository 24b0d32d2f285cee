#include "impl/ascend/sim/buffers.h"

#include <algorithm>
#include <exception>
#include <span>
#include <utility>

namespace slicecheck::ascend_sim::detail {
namespace {

constexpr size_t kMostBuffers = 64;
constexpr int kMostQueueBuffersAtOnePosition = 8;

}  // namespace

void Buffers::restart() {
  open_.clear();
  drop_all();
}

void Buffers::drop_all() {
  owner_ = nullptr;
  used_bytes_ = 0;
  buffers_.clear();
  queues_.clear();
}

void Buffers::open(void* pipe) {
  if (!open_.empty()) report(Rule::kTwoPipes, "another TPipe still exists");
  open_.push_back(pipe);
}

void Buffers::close(void* pipe) {
  release(pipe);
  std::erase(open_, pipe);
}

void Buffers::claim(const void* pipe) {
  if (!buffers_.empty() && pipe != owner_) fail(Rule::kTwoPipes, "another TPipe has buffers at the same addresses");
  owner_ = pipe;
}

void Buffers::release(const void* pipe) {
  if (pipe != owner_) return pipes_.drain_all();
  for (const Queue& queue : queues_) {
    for (Buffer& buffer : std::span(buffers_).subspan(queue.first, queue.count)) {
      if (buffer.state == State::kFree) wait_flag(buffer, queue.emptied(), true);
    }
  }
  pipes_.drain_all();
  drop_all();
}

Local Buffers::place_at(int64_t address) const {
  for (const Buffer& buffer : buffers_) {
    if (address >= buffer.place.begin && address < buffer.place.end)
      return {address, buffer.place.begin, buffer.place.end};
  }
  return {address, address, address};
}

Local Buffers::add_scratch(int64_t bytes) {
  if (buffers_.size() == kMostBuffers) fail(Rule::kOverfull, "a kernel can have only ", kMostBuffers, " buffers");
  const int64_t begin = std::exchange(used_bytes_, used_bytes_ + whole_blocks(bytes));
  if (used_bytes_ > chip_.buffer_bytes)
    fail(Rule::kOverfull, "the buffers need ", used_bytes_, " bytes, and the unified buffer has ", chip_.buffer_bytes);
  buffers_.push_back({{begin, begin, used_bytes_}});
  return buffers_.back().place;
}

int Buffers::add_queue(Event filled, int depth, int count, int64_t bytes) {
  check_range("the number of buffers", count, 1, kMostBuffers);
  check_range("a buffer's length", bytes, 1, UINT32_MAX);
  check_range("the queue's depth", depth, 1, kMostBuffers);
  int at_position = count;  // the pipe that fills a queue tells VECIN from VECOUT
  for (const Queue& queue : queues_) at_position += queue.filled.from == filled.from ? queue.count : 0;
  if (at_position > kMostQueueBuffersAtOnePosition) {
    fail(Rule::kOverfull, "the queues of one position have ", at_position, " buffers, and can have only ",
         kMostQueueBuffersAtOnePosition);
  }
  const Queue queue{filled, depth, static_cast<int>(buffers_.size()), count};
  for (int i = 0; i < count; ++i) add_scratch(bytes);
  queues_.push_back(queue);
  return static_cast<int>(queues_.size()) - 1;
}

Buffers::Queue& Buffers::queue_at(int number) {
  if (number < 0 || number >= std::ssize(queues_)) fail(Rule::kProtocol, "the queue has had no InitBuffer");
  return queues_[number];
}

Buffers::Buffer& Buffers::held_buffer(const Queue& queue, Local tensor) {
  for (Buffer& buffer : std::span(buffers_).subspan(queue.first, queue.count)) {
    if (buffer.place.begin == tensor.begin && tensor.end > 0 && buffer.state == State::kHeld) return buffer;
  }
  fail(Rule::kProtocol, "the tensor is not one that the kernel holds from this queue");
}

void Buffers::set_flag(Buffer& buffer, Event event, const Call& call, bool orders) {
  const int id = pipes_.reserve_id(event);
  pipes_.set(event, id, call, orders);
  buffer.flag = id;
}

void Buffers::wait_flag(Buffer& buffer, Event event, bool orders) {
  const int id = std::exchange(buffer.flag, -1);
  if (id < 0) return;
  pipes_.wait(event, id, orders);
  pipes_.release_id(event, id);
}

Local Buffers::allocate(int number, bool orders) {
  Queue& queue = queue_at(number);
  for (int tried = 0; tried < queue.count; ++tried) {
    Buffer& buffer = buffers_[queue.first + std::exchange(queue.cursor, (queue.cursor + 1) % queue.count)];
    if (buffer.state != State::kFree) continue;
    wait_flag(buffer, queue.emptied(), orders);
    buffer.state = State::kHeld;
    return buffer.place;
  }
  fail(Rule::kHang, "all ", queue.count, " buffers of the queue are in use");
}

void Buffers::enqueue(int number, Local tensor, const Call& call, bool orders) {
  Queue& queue = queue_at(number);
  Buffer& buffer = held_buffer(queue, tensor);
  if (std::cmp_equal(queue.entered - queue.left, queue.depth))
    fail(Rule::kOverfull, "the queue is full at its depth of ", queue.depth);
  set_flag(buffer, queue.filled, call, orders);
  buffer.state = State::kQueued;
  buffer.turn = queue.entered++;
}

Local Buffers::dequeue(int number, bool orders) {
  Queue& queue = queue_at(number);
  for (Buffer& buffer : std::span(buffers_).subspan(queue.first, queue.count)) {
    if (buffer.state != State::kQueued || buffer.turn != queue.left) continue;
    wait_flag(buffer, queue.filled, orders);
    buffer.state = State::kHeld;
    ++queue.left;
    return buffer.place;
  }
  fail(Rule::kHang, "the queue is empty");
}

void Buffers::free(int number, Local tensor, const Call& call, bool orders) {
  const Queue& queue = queue_at(number);
  Buffer& buffer = held_buffer(queue, tensor);
  set_flag(buffer, queue.emptied(), call, orders);
  buffer.state = State::kFree;
}

}  // namespace slicecheck::ascend_sim::detail
