#include "ascend_sim/device.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "impl/ascend/sim/machine.h"

namespace slicecheck::ascend_sim {
namespace detail {

std::string text_of(const Call& call) {
  if (call.site.line() == 0) return call.name;
  const std::string file = std::filesystem::path(call.site.file_name()).filename();
  return call.name + (" (" + file + ":" + std::to_string(call.site.line()) + ")");
}

void throw_fault(Rule rule, const std::string& what) {
  const Machine& machine = running();
  throw Fault(machine.chip.enforces(rule) ? rule : Rule::kNotSimulated, std::string(name(rule)) + ": " +
                                                                            text_of(machine.call) + " on core " +
                                                                            std::to_string(machine.core) + ": " + what);
}

bool enforces(Rule rule) { return running().chip.enforces(rule); }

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
  return machine_->global.add(detail::GlobalMemory::Kind::kInput, host, nullptr, bytes, skew_bytes);
}

uint8_t* Device::output(void* host, size_t bytes, size_t skew_bytes) {
  return machine_->global.add(detail::GlobalMemory::Kind::kOutput, host, host, bytes, skew_bytes);
}

void Device::share(const void* host, size_t bytes) { machine_->global.share(host, bytes); }

uint8_t* Device::workspace(size_t bytes) {
  return machine_->global.add(detail::GlobalMemory::Kind::kWorkspace, nullptr, nullptr, bytes, 0);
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
  machine.global.forget_accesses();
  machine.cores.run(kernel);
  machine.call = {"the kernel's end", {}};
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
