// What a core's four pipes know of each other's progress.
//
// The simulator carries out each call at once, so data never shows a race. Instead each call gets a stamp, and each
// pipe a vector clock: for every pipe, the last stamp that is sure to be finished before this pipe starts anything new.
// Only flags and barriers advance a clock, so a race is found whatever the timing on a device would be.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "impl/ascend/sim/fault.h"

namespace slicecheck::ascend_sim::detail {

using Stamp = uint32_t;  // counts a core's calls from 1

inline constexpr size_t kPipeCount = 4;
inline constexpr int kEventIds = 8;

constexpr size_t index_of(Pipe pipe) { return static_cast<size_t>(pipe); }

class Pipes {
 public:
  explicit Pipes(const Chip& chip) : chip_(chip) {}

  void restart();
  void swap(Pipes& other) noexcept;

  // Makes `call` the current one, on `pipe`.
  void issue(Pipe pipe, const Call& call);
  Pipe pipe() const { return pipe_; }
  Stamp stamp() const { return static_cast<Stamp>(calls_.size()); }

  // Whether the current call cannot overlap that one.
  bool follows(Pipe pipe, Stamp earlier) const {
    return earlier <= clocks_[index_of(pipe_)][index_of(pipe)] || earlier == stamp();
  }
  // The current call does something to memory that an earlier one did something to.
  void require_order(Pipe pipe, Stamp earlier, const char* does, const char* did) {
    if (!follows(pipe, earlier)) on_race(pipe, earlier, does, did);
  }

  // A flag that does not `order` must be waited for like any other, and tells the waiting pipe nothing.
  void set(Event event, int id, const Call& call, bool orders = true);
  void wait(Event event, int id, bool orders = true);
  void drain(Pipe pipe);
  void drain_all();
  void require_no_flag_set() const;

  int free_id(Event event) const;
  int reserve_id(Event event);
  void release_id(Event event, int id);

 private:
  using Clock = std::array<Stamp, kPipeCount>;

  struct Flag {
    Clock finished;
    Call setter;
  };
  struct Flags {
    uint8_t set = 0, reserved = 0;  // a bit for each id
    std::array<Flag, kEventIds> by_id;
  };

  Flags& flags_of(Event event) { return flags_[index_of(event.from)][index_of(event.to)]; }
  Clock& clock_at_issue(Pipe pipe);
  Clock once_finished(Pipe pipe);
  void on_race(Pipe pipe, Stamp earlier, const char* does, const char* did);

  const Chip& chip_;
  Pipe pipe_ = Pipe::kS;
  std::vector<Call> calls_;  // by stamp
  Clock issued_{};
  std::array<Clock, kPipeCount> clocks_{};
  std::array<std::array<Flags, kPipeCount>, kPipeCount> flags_{};
};

}  // namespace slicecheck::ascend_sim::detail
