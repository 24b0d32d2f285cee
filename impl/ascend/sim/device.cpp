#include "ascend_sim/device.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "impl/ascend/sim/machine.h"

namespace slicecheck::ascend_sim {
namespace detail {
namespace {

thread_local Machine* g_running = nullptr;

// A kernel that makes more calls than this is taken to be in an endless loop.
uint64_t most_calls(const Machine& machine) {
  return std::min<uint64_t>(100'000 + 64 * machine.global.total_bytes(), UINT32_MAX);
}

void run_core(Machine& machine, int core, const std::function<void()>& kernel) {
  machine.core = core;
  machine.calls_left = most_calls(machine);
  machine.loop_modes = {};
  machine.nddma_cache_dropped = false;
  machine.deferred = nullptr;
  machine.pipes.restart();
  machine.local.restart();
  machine.buffers.restart();
  machine.global.begin_core(core);

  kernel();

  if (machine.deferred) std::rethrow_exception(machine.deferred);
  machine.call = {"the kernel's end", {}};
  machine.pipes.require_no_flag_set();
  for (const std::optional<Machine::LoopMode>& mode : machine.loop_modes) {
    if (mode) fail(Rule::kProtocol, "the loop mode of ", text_of(mode->setter), " stays on for the next kernel");
  }
}

}  // namespace

std::string text_of(const Call& call) {
  if (call.site.line() == 0) return call.name;
  const std::string file = std::filesystem::path(call.site.file_name()).filename();
  return call.name + (" (" + file + ":" + std::to_string(call.site.line()) + ")");
}

void throw_fault(Rule rule, const std::string& what) {
  const Machine& machine = running();
  throw Fault(rule, std::string(name(rule)) + ": " + text_of(machine.call) + " on core " +
                        std::to_string(machine.core) + ": " + what);
}

Machine& running() {
  if (g_running == nullptr) throw std::logic_error("kernel code was called outside Device::launch");
  return *g_running;
}

Machine& enter(const Call& call) {
  Machine& machine = running();
  machine.call = call;
  if (machine.calls_left-- == 0) fail(Rule::kHang, "the kernel has made ", most_calls(machine), " calls and not ended");
  return machine;
}

int64_t core_index() { return running().core; }
int64_t core_count() { return running().launched_cores; }

}  // namespace detail

Device::Device(const Chip& chip) : machine_(std::make_unique<Machine>(chip)) {
  if (chip.cores < 1 || chip.cores > detail::kMostCores) throw std::invalid_argument("a chip has 1 to 126 cores");
}

Device::~Device() = default;

const Chip& Device::chip() const { return machine_->chip; }

uint8_t* Device::input(const void* host, size_t bytes, size_t skew_bytes) {
  return machine_->global.add(host, nullptr, bytes, skew_bytes);
}

uint8_t* Device::output(void* host, size_t bytes, size_t skew_bytes) {
  return machine_->global.add(host, host, bytes, skew_bytes);
}

void Device::run(int cores, const std::function<void()>& kernel) {
  Machine& machine = *machine_;
  const auto leave = [](Machine*) { detail::g_running = nullptr; };
  const std::unique_ptr<Machine, decltype(leave)> scope(detail::g_running = &machine);
  machine.core = 0;
  machine.call = {"the launch", {}};
  detail::check_range("the number of cores", cores, 1, UINT16_MAX);
  if (cores > machine.chip.cores)
    detail::fail(Rule::kNotSimulated, "it asks for more than the chip's ", machine.chip.cores, " cores");

  machine.launched_cores = cores;
  machine.usage_by_core.resize(std::max<size_t>(cores, machine.usage_by_core.size()));
  machine.global.begin_launch();
  for (int core = 0; core < cores; ++core) detail::run_core(machine, core, kernel);
  machine.global.end_launch();
}

Cost Device::cost() const { return detail::model_cost(machine_->chip, machine_->usage_by_core); }

void Device::reset() {
  machine_->global.clear();
  machine_->usage_by_core.clear();
}

void Device::omit_sync(std::function<bool(const std::source_location&)> omitted) {
  machine_->omitted = std::move(omitted);
}

}  // namespace slicecheck::ascend_sim
