#include "impl/ascend/sim/cores.h"

#include <ucontext.h>

#include <algorithm>
#include <utility>

#include "impl/ascend/sim/machine.h"

#include "ascend_sim/core_calls.h"

namespace slicecheck::ascend_sim::detail {

struct Cores::Fiber {
  static constexpr size_t kStackBytes = 1 << 20;

  explicit Fiber(const Chip& chip) : pipes(chip), local(chip, pipes), buffers(chip, pipes) {}

  void swap_with(Machine& machine) {
    std::swap<CoreState>(state, machine);
    pipes.swap(machine.pipes);
    local.swap(machine.local);
    buffers.swap(machine.buffers);
    machine.global.begin_core(machine.core);
  }

  CoreState state;
  Pipes pipes;
  LocalMemory local;
  Buffers buffers;
  std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(kStackBytes);
  ucontext_t own{}, caller{};
  bool ended = false;
  std::exception_ptr failure;
};

uint64_t most_calls(const Machine& machine) {
  return std::min<uint64_t>(100'000 + 64 * machine.global.total_bytes(), UINT32_MAX);
}

Cores::Cores(Machine& machine) : machine_(machine) {}
Cores::~Cores() = default;

void Cores::run_core(int core) {
  std::jmp_buf exit;
  static_cast<CoreState&>(machine_) = {};
  machine_.core = core;
  machine_.calls_left = most_calls(machine_);
  machine_.exit = &exit;
  machine_.pipes.restart();
  machine_.local.restart();
  machine_.buffers.restart();
  machine_.global.begin_core(core);

  if (setjmp(exit) == 0) (*kernel_)();  // raw_accesses.cpp jumps here

  if (machine_.deferred) std::rethrow_exception(machine_.deferred);
  machine_.call = {"the kernel's end", {}};
  machine_.pipes.require_no_flag_set();
  for (const std::optional<Machine::LoopMode>& mode : machine_.loop_modes) {
    if (mode) report(Rule::kProtocol, "the loop mode of ", text_of(mode->setter), " stays on for the next kernel");
  }
}

void Cores::start_fiber() {
  Cores& cores = running().cores;
  Fiber& fiber = *cores.fibers_[running().core - 1];
  try {
    cores.run_core(running().core);
  } catch (...) {
    fiber.failure = std::current_exception();
  }
  fiber.ended = true;
}

bool Cores::resume(int core) {
  if (std::ssize(fibers_) < core) fibers_.push_back(std::make_unique<Fiber>(machine_.chip));
  Fiber& fiber = *fibers_[core - 1];
  if (!met_) {
    fiber.state.core = core;
    fiber.ended = false;
    getcontext(&fiber.own);
    fiber.own.uc_stack = {fiber.stack.get(), 0, Fiber::kStackBytes};
    fiber.own.uc_link = &fiber.caller;
    makecontext(&fiber.own, start_fiber, 0);
  }
  fiber.swap_with(machine_);
  on_fiber_ = true;
  swapcontext(&fiber.caller, &fiber.own);
  on_fiber_ = false;
  fiber.swap_with(machine_);
  if (fiber.failure) std::rethrow_exception(std::exchange(fiber.failure, nullptr));
  return fiber.ended;
}

void Cores::run(const std::function<void()>& kernel) {
  kernel_ = &kernel;
  met_ = false;
  run_core(0);
  for (int core = 1; core < machine_.launched_cores; ++core) {
    if (!met_) {
      run_core(core);
    } else if (!resume(core)) {
      fail(Rule::kHang, "core ", core, " is still at ", text_of(fibers_[core - 1]->state.call));
    }
  }
}

void Cores::meet() {
  machine_.pipes.drain_all();
  if (machine_.core != 0) {
    if (!on_fiber_) fail(Rule::kHang, "core 0 has ended without it");
    Fiber& fiber = *fibers_[machine_.core - 1];
    swapcontext(&fiber.own, &fiber.caller);
    return;
  }
  for (int core = 1; core < machine_.launched_cores; ++core) {
    if (resume(core)) fail(Rule::kHang, "core ", core, " has ended without it");
  }
  met_ = true;
  machine_.global.forget_accesses();
}

void sync_all(Site site) { enter({"SyncAll", site}).cores.meet(); }

}  // namespace slicecheck::ascend_sim::detail
