// Flags, barriers, TPipe, and its buffers and queues.
#pragma once

#include <algorithm>

#include "ascend_sim/api_tensors.h"

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
enum pipe_t : uint8_t { PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3, PIPE_ALL };
enum event_t : int8_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace ASCEND_SIM_API {

using TEventID = int8_t;

// The high digit is the pipe that sets the flag, and the low one the pipe that waits.
enum class HardEvent : uint8_t {
  S_V = 0x01,
  S_MTE2 = 0x02,
  S_MTE3 = 0x03,
  V_S = 0x10,
  V_MTE2 = 0x12,
  V_MTE3 = 0x13,
  MTE2_S = 0x20,
  MTE2_V = 0x21,
  MTE2_MTE3 = 0x23,
  MTE3_S = 0x30,
  MTE3_V = 0x31,
  MTE3_MTE2 = 0x32
};

constexpr sim::Event pipes_of(HardEvent event) {
  return {static_cast<sim::Pipe>(static_cast<int>(event) / 16), static_cast<sim::Pipe>(static_cast<int>(event) % 16)};
}

template <HardEvent kEvent>
void SetFlag(int32_t id, ASCEND_SIM_SITE) {
  sim::set_flag(site, pipes_of(kEvent), id);
}

template <HardEvent kEvent>
void WaitFlag(int32_t id, ASCEND_SIM_SITE) {
  sim::wait_flag(site, pipes_of(kEvent), id);
}

template <pipe_t kPipe>
void PipeBarrier(ASCEND_SIM_SITE) {
  sim::barrier(site, kPipe == PIPE_ALL ? std::nullopt : std::optional(static_cast<sim::Pipe>(kPipe)));
}

enum class MemDsbT : uint8_t { ALL, DDR, UB };

// Taken to wait for the accesses of all pipes.
template <MemDsbT kMemory>
void DataSyncBarrier(ASCEND_SIM_SITE) {
  sim::barrier(site, std::nullopt);
}

enum class TPosition : uint8_t { GM, VECIN, VECOUT, VECCALC, LCM = VECCALC };
using QuePosition = TPosition;

template <TPosition kFrom, TPosition kTo, int32_t kDepth>
class TQueBind {
 public:
  template <class T>
  LocalTensor<T> AllocTensor(ASCEND_SIM_SITE) {
    return LocalTensor<T>(sim::alloc_tensor(site, queue_));
  }
  template <class T>
  bool EnQue(const LocalTensor<T>& tensor, ASCEND_SIM_SITE) {
    sim::enqueue(site, queue_, place_of(tensor));
    return true;
  }
  template <class T>
  LocalTensor<T> DeQue(ASCEND_SIM_SITE) {
    return LocalTensor<T>(sim::dequeue(site, queue_));
  }
  template <class T>
  void FreeTensor(LocalTensor<T>& tensor, ASCEND_SIM_SITE) {
    sim::free_tensor(site, queue_, place_of(tensor));
  }

 private:
  friend class TPipe;
  static constexpr bool kIn = kFrom == TPosition::GM && kTo == TPosition::VECIN;
  static constexpr bool kOut = kFrom == TPosition::VECOUT && kTo == TPosition::GM;
  static_assert(kIn || kOut || (kFrom == TPosition::VECIN && kTo == TPosition::VECOUT),
                "the simulator has queues at VECIN, at VECOUT, and bound from one to the other");
  static constexpr HardEvent kFilled = kIn ? HardEvent::MTE2_V : kOut ? HardEvent::V_MTE3 : HardEvent::MTE2_MTE3;

  int queue_ = -1;
};

template <TPosition kPosition, int32_t kDepth>
class TQue : public TQueBind<kPosition == TPosition::VECIN ? TPosition::GM : kPosition,
                             kPosition == TPosition::VECIN ? kPosition : TPosition::GM, kDepth> {};

template <TPosition kPosition = TPosition::LCM>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get() {
    return LocalTensor<T>(place_);
  }
  template <class T>
  LocalTensor<T> Get(uint32_t elements) {
    return GetWithOffset<T>(elements, 0);
  }
  // Released kernels ask for more than there is, so the tensor is cut at the buffer's end.
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t elements, uint32_t offset_bytes) {
    const int64_t first = place_.begin + offset_bytes;
    const int64_t bytes = (static_cast<int64_t>(elements * sizeof(T)) + 31) / 32 * 32;
    return LocalTensor<T>({first, place_.begin, std::min(place_.end, first + bytes)});
  }

 private:
  friend class TPipe;
  sim::Local place_;
};

class TPipe {
 public:
  explicit TPipe(ASCEND_SIM_SITE) { sim::open_pipe(site, this); }
  TPipe(const TPipe&) = delete;
  // Simulated only while neither has a buffer, so there is nothing to copy.
  TPipe& operator=(const TPipe& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    sim::claim_buffers({"a copy of a TPipe", {}}, &other);
    sim::claim_buffers({"a copy of a TPipe", {}}, this);
    return *this;
  }
  ~TPipe() { sim::close_pipe(this); }

  void Reset(ASCEND_SIM_SITE) { sim::reset_pipe(site, this); }

  template <class Queue>
  bool InitBuffer(Queue& queue, uint8_t buffers, uint32_t bytes, ASCEND_SIM_SITE) {
    sim::claim_buffers({"InitBuffer", site}, this);
    queue.queue_ = sim::init_queue(site, pipes_of(Queue::kFilled), depth_of(queue), buffers, bytes);
    return true;
  }
  template <TPosition kPosition>
  bool InitBuffer(TBuf<kPosition>& buffer, uint32_t bytes, ASCEND_SIM_SITE) {
    sim::claim_buffers({"InitBuffer", site}, this);
    buffer.place_ = sim::init_scratch(site, bytes);
    return true;
  }

  TEventID FetchEventID(HardEvent event, ASCEND_SIM_SITE) {
    return static_cast<TEventID>(sim::fetch_event_id(site, pipes_of(event)));
  }
  template <HardEvent kEvent>
  TEventID FetchEventID(ASCEND_SIM_SITE) {
    return FetchEventID(kEvent, site);
  }
  template <HardEvent kEvent>
  TEventID AllocEventID(ASCEND_SIM_SITE) {
    return static_cast<TEventID>(sim::reserve_event_id(site, pipes_of(kEvent)));
  }
  template <HardEvent kEvent>
  void ReleaseEventID(TEventID id, ASCEND_SIM_SITE) {
    sim::release_event_id(site, pipes_of(kEvent), id);
  }

 private:
  template <TPosition kFrom, TPosition kTo, int32_t kDepth>
  static int depth_of(const TQueBind<kFrom, kTo, kDepth>& /*queue*/) {
    return kDepth;
  }
};

inline TPipe* GetTPipePtr() { return static_cast<TPipe*>(sim::current_pipe()); }

}  // namespace ASCEND_SIM_API

using AscendC::GetTPipePtr;

inline void pipe_barrier(pipe_t pipe, ASCEND_SIM_SITE) {
  namespace sim = slicecheck::ascend_sim::detail;
  sim::barrier(site, pipe == PIPE_ALL ? std::nullopt : std::optional(static_cast<sim::Pipe>(pipe)));
}
// NOLINTEND(readability-identifier-naming)
