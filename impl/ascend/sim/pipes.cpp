#include "impl/ascend/sim/pipes.h"

#include <algorithm>
#include <bit>
#include <string>

namespace slicecheck::ascend_sim::detail {
namespace {

std::string name_of(Pipe pipe) { return std::array{"S", "V", "MTE2", "MTE3"}[index_of(pipe)]; }
std::string name_of(Event event) { return name_of(event.from) + "_" + name_of(event.to); }

uint8_t bit_of(int id) {
  check_range("the event id", id, 0, kEventIds - 1);
  return static_cast<uint8_t>(1U << id);
}

template <class Clock>
void advance(Clock& clock, const Clock& other) {
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) clock[pipe] = std::max(clock[pipe], other[pipe]);
}

}  // namespace

void Pipes::restart() {
  calls_.clear();
  issued_ = {};
  clocks_ = {};
  for (auto& row : flags_) {
    for (Flags& flags : row) flags.set = flags.reserved = 0;
  }
}

void Pipes::swap(Pipes& other) noexcept {
  std::swap(pipe_, other.pipe_);
  std::swap(calls_, other.calls_);
  std::swap(issued_, other.issued_);
  std::swap(clocks_, other.clocks_);
  std::swap(flags_, other.flags_);
}

// The scalar pipe hands out all calls, so what it has waited for is behind every later one. Its own accesses are not.
Pipes::Clock& Pipes::clock_at_issue(Pipe pipe) {
  Clock waited = clocks_[index_of(Pipe::kS)];
  waited[index_of(Pipe::kS)] = 0;
  advance(clocks_[index_of(pipe)], waited);
  return clocks_[index_of(pipe)];
}

Pipes::Clock Pipes::once_finished(Pipe pipe) {
  Clock clock = clock_at_issue(pipe);
  clock[index_of(pipe)] = issued_[index_of(pipe)];
  return clock;
}

void Pipes::issue(Pipe pipe, const Call& call) {
  clock_at_issue(pipe);
  if (pipe == Pipe::kS || (pipe == Pipe::kV && chip_.arch == kAscend950.arch)) drain(pipe);
  calls_.push_back(call);
  pipe_ = pipe;
  issued_[index_of(pipe)] = stamp();
}

void Pipes::on_race(Pipe pipe, Stamp earlier, const char* does, const char* did) {
  const bool compilers_job = pipe == Pipe::kS || pipe_ == Pipe::kS || (pipe == Pipe::kV && pipe_ == Pipe::kV);
  if (chip_.auto_sync && compilers_job) {
    Clock finished = clock_at_issue(pipe);
    finished[index_of(pipe)] = earlier;
    return advance(clocks_[index_of(pipe_)], finished);
  }
  if (!chip_.enforces(Rule::kRace)) return;
  const std::string cure = pipe == pipe_ ? "PipeBarrier<PIPE_" + name_of(pipe) + ">" : name_of({pipe, pipe_}) + " flag";
  fail(Rule::kRace, "it ", does, " what ", text_of(calls_[earlier - 1]), " ", did, ", with no ", cure, " between them");
}

void Pipes::set(Event event, int id, const Call& call, bool orders) {
  Flags& flags = flags_of(event);
  if ((flags.set & bit_of(id)) != 0) {
    fail(Rule::kProtocol, "flag ", id, " of ", name_of(event), " is still set by ", text_of(flags.by_id[id].setter));
  }
  flags.set |= bit_of(id);
  flags.by_id[id] = {orders ? once_finished(event.from) : Clock{}, call};
}

void Pipes::wait(Event event, int id, bool orders) {
  Flags& flags = flags_of(event);
  if ((flags.set & bit_of(id)) == 0) fail(Rule::kHang, "flag ", id, " of ", name_of(event), " has not been set");
  flags.set ^= bit_of(id);
  if (orders) advance(clocks_[index_of(event.to)], flags.by_id[id].finished);
}

void Pipes::drain(Pipe pipe) { clocks_[index_of(pipe)][index_of(pipe)] = issued_[index_of(pipe)]; }

void Pipes::drain_all() { clocks_.fill(issued_); }

void Pipes::require_no_flag_set() const {
  for (const auto& row : flags_) {
    for (const Flags& flags : row) {
      if (flags.set == 0) continue;
      report(Rule::kProtocol, "nothing waited for the flag of ",
             text_of(flags.by_id[std::countr_zero(flags.set)].setter), ", so the next kernel would find it set");
    }
  }
}

int Pipes::free_id(Event event) const {
  const int id = std::countr_one(flags_[index_of(event.from)][index_of(event.to)].reserved);
  if (id == kEventIds) fail(Rule::kProtocol, "all ", kEventIds, " ids of ", name_of(event), " are taken");
  return id;
}

int Pipes::reserve_id(Event event) {
  const int id = free_id(event);
  flags_of(event).reserved |= bit_of(id);
  return id;
}

void Pipes::release_id(Event event, int id) {
  Flags& flags = flags_of(event);
  if ((flags.reserved & bit_of(id)) == 0) fail(Rule::kProtocol, "id ", id, " of ", name_of(event), " is not taken");
  flags.reserved ^= bit_of(id);
}

}  // namespace slicecheck::ascend_sim::detail
