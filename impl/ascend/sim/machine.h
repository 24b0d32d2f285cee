// All the state of a simulated chip. Cores run one after another, so one set of pipes and local memory serves them all
// until they meet at a SyncAll.
#pragma once

#include <array>
#include <csetjmp>
#include <functional>
#include <optional>
#include <vector>

#include "impl/ascend/sim/buffers.h"
#include "impl/ascend/sim/cores.h"
#include "impl/ascend/sim/cost.h"
#include "impl/ascend/sim/global_memory.h"
#include "impl/ascend/sim/local_memory.h"
#include "impl/ascend/sim/pipes.h"

namespace slicecheck::ascend_sim {

// What belongs to one core, beside its pipes and memory.
struct CoreState {
  struct LoopMode {
    detail::Loop inner, outer;
    detail::Call setter;
  };

  int core = 0;
  uint64_t calls_left = 0;
  detail::Call call{};
  std::array<std::optional<LoopMode>, 2> loop_modes;  // by direction
  bool nddma_cache_dropped = false;
  std::exception_ptr deferred;   // a Fault in a destructor or a raw access, which could not throw it
  std::jmp_buf* exit = nullptr;  // leaves the kernel with that Fault
};

// Its base is the core that is running.
struct Machine : CoreState {
  explicit Machine(const Chip& profile) : chip(profile) {}

  bool is_950() const { return chip.arch == kAscend950.arch; }
  detail::Usage& usage() { return usage_by_core[core]; }
  // Whether the flag or barrier of the current call is in force.
  bool keeps_sync() const { return !omitted || !omitted(call.site); }
  void issue(detail::Pipe pipe) { pipes.issue(pipe, call); }

  const Chip chip;
  detail::Pipes pipes{chip};
  detail::GlobalMemory global{chip, pipes};
  detail::LocalMemory local{chip, pipes};
  detail::Buffers buffers{chip, pipes};
  std::vector<detail::Usage> usage_by_core;
  std::function<bool(const detail::Site&)> omitted;
  std::vector<uint8_t> gathered_blocks;  // scratch
  detail::Cores cores{*this};
  int launched_cores = 0;
};

namespace detail {

// The machine that is running a kernel on this thread, or null.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Machine* g_running = nullptr;

// That machine, which must exist.
Machine& running();

// That machine, once `call` has become its current one.
Machine& enter(const Call& call);

}  // namespace detail
}  // namespace slicecheck::ascend_sim
