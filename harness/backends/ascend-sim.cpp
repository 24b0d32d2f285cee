// The kernel library's Ascend kernels on the simulator, with a mode for each chip.
#include <slicecheck/ascend.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "harness/backends/planning.h"
#include "harness/backends/writing.h"
#include "impl/ascend/simulated.h"

namespace slicecheck::backends {
namespace {

using ascend_sim::Device;
using impl::ascend::Method;
using impl::ascend::Tiling;

constexpr std::array kChips{ascend_sim::strict(ascend_sim::kAtlasA2), ascend_sim::strict(ascend_sim::kAscend950)};

Device& device_of(const slicecheck_call& call) {
  static std::array devices{Device(kChips[0]), Device(kChips[1])};
  return devices.at(call.mode);
}

// The tiling methods, and then what any of them may come with.
struct Path {
  const char* name;
  std::array<bool, kChips.size()> on_chip;
  bool (*taken)(const Tiling& tiling, const ascend_sim::Chip& chip);
};

template <Method kMethod>
bool uses(const Tiling& tiling, const ascend_sim::Chip& /*chip*/) {
  return tiling.method == kMethod;
}

bool in_loop_mode(const Tiling& tiling, const ascend_sim::Chip& /*chip*/) {
  return tiling.store.call_axes > 1 ||
         (tiling.load.call_axes > 1 && tiling.load.transfer != impl::ascend::Transfer::kNdDma);
}

bool copies_serially(const Tiling& tiling, const ascend_sim::Chip& /*chip*/) {
  return tiling.serial && tiling.method < Method::kFillDense;
}

bool stores_compactly(const Tiling& tiling, const ascend_sim::Chip& /*chip*/) {
  return tiling.store.transfer == impl::ascend::Transfer::kCompact && tiling.method < Method::kFillDense;
}

bool on_all_cores(const Tiling& tiling, const ascend_sim::Chip& chip) {
  return std::cmp_equal(tiling.cores, chip.cores);
}

bool reuses_buffers(const Tiling& tiling, const ascend_sim::Chip& /*chip*/) {
  return tiling.method < Method::kFillDense && tiling.tiles > 2 * int64_t{tiling.cores};
}

constexpr std::array kPaths{Path{"rows", {true, true}, uses<Method::kRows>},
                            Path{"compact-rows", {false, true}, uses<Method::kCompactRows>},
                            Path{"gather", {true, true}, uses<Method::kGather>},
                            Path{"widened-gather", {true, false}, uses<Method::kWidenedGather>},
                            Path{"nddma", {false, true}, uses<Method::kNdDma>},
                            Path{"nddma-gather", {false, true}, uses<Method::kNdDmaGather>},
                            Path{"fill-dense", {true, true}, uses<Method::kFillDense>},
                            Path{"fill-rows", {true, true}, uses<Method::kFillRows>},
                            Path{"fill-compact", {false, true}, uses<Method::kFillCompact>},
                            Path{"fill-serial", {true, true}, uses<Method::kFillSerial>},
                            Path{"loop-mode", {false, true}, in_loop_mode},
                            Path{"copy-serial", {true, true}, copies_serially},
                            Path{"compact-store", {false, true}, stores_compactly},
                            Path{"all-cores", {true, true}, on_all_cores},
                            Path{"buffer-reuse", {true, true}, reuses_buffers}};

// Calls visit(position in the backend's `paths`, chip, path).
template <class Visit>
void for_each_path(Visit visit) {
  int position = 0;
  for (int chip = 0; chip < std::ssize(kChips); ++chip) {
    for (const Path& path : kPaths) {
      if (path.on_chip[chip]) visit(position++, chip, path);
    }
  }
}

const char* const* path_names() {
  static std::vector<std::string> names;
  static std::vector<const char*> pointers;
  if (pointers.empty()) {
    for_each_path(
        [](int, int chip, const Path& path) { names.push_back(kChips[chip].name + std::string("/") + path.name); });
    for (const std::string& name : names) pointers.push_back(name.c_str());
    pointers.push_back(nullptr);
  }
  return pointers.data();
}

slicecheck_result note_paths(const slicecheck_call& call, const Tiling& tiling) {
  for_each_path([&](int position, int chip, const Path& path) {
    if (chip == call.mode && tiling.tiles > 0 && path.taken(tiling, kChips[chip]))
      *call.paths |= uint64_t{1} << position;
  });
  return kDone;
}

// The device's buffers are as far off a multiple of 512 as the harness's, so the kernels meet every alignment.
size_t skew_of(const void* host) { return reinterpret_cast<uintptr_t>(host) % 512; }

uint8_t* as_input(Device& device, const Hull& hull) {
  return device.input(hull.begin, hull.bytes, skew_of(hull.begin)) + hull.lead_bytes;
}

uint8_t* as_output(Device& device, const Hull& hull) {
  return device.output(hull.begin, hull.bytes, skew_of(hull.begin)) + hull.lead_bytes;
}

// Runs one kernel. A call's launches follow one another, so their modelled costs add up.
template <class Launch>
slicecheck_result launch(const slicecheck_call& call, Launch run) {
  Device& device = device_of(call);
  const slicecheck_model before = *call.model;
  const slicecheck_result result = ascend_sim::simulate(call, device, [&] { return note_paths(call, run(device)); });
  if (result.status != SLICECHECK_DONE) return result;
  slicecheck_model& model = *call.model;
  model.busy_cores = std::max(model.busy_cores, before.busy_cores);
  model.calls += before.calls;
  model.read_bytes += before.read_bytes;
  model.written_bytes += before.written_bytes;
  model.seconds += before.seconds;
  return result;
}

slicecheck_result copy(const slicecheck_call& call, const impl::Plan& plan, const Hull& src, const Hull& dst) {
  return launch(call, [&](Device& device) {
    const bool shared = src.begin == dst.begin && src.bytes > 0 && dst.bytes > 0;
    uint8_t* x = shared ? as_output(device, src) : as_input(device, src);
    return impl::ascend::simulate_slice(device, plan, x, shared ? x : as_output(device, dst));
  });
}

slicecheck_result fill_hull(const slicecheck_call& call, const impl::Plan& plan, const impl::Pattern& pattern,
                            const Hull& dst) {
  return launch(
      call, [&](Device& device) { return impl::ascend::simulate_fill(device, plan, pattern, as_output(device, dst)); });
}

slicecheck_result slice(const slicecheck_call& call, const impl::Plan& plan, std::span<std::byte> output) {
  return copy(call, plan, hull_of(call.tensor), {reinterpret_cast<uint8_t*>(output.data()), output.size(), 0});
}

slicecheck_result fill(const slicecheck_call& call, const impl::Plan& plan, const impl::Pattern& pattern) {
  return fill_hull(call, plan, pattern, hull_of(call.tensor));
}

constexpr Kernels kKernels{copy, fill_hull};

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  static constexpr std::array<const char*, 3> kModes{kChips[0].name, kChips[1].name, nullptr};
  static const slicecheck_backend kBackend =
      with_writing<kKernels>({.abi_version = SLICECHECK_ABI_VERSION,
                              .struct_size = sizeof(slicecheck_backend),
                              .version = SLICECHECK_VERSION " simulated",
                              .slice_dialects = kAllSliceDialects,
                              .fill_dialects = kAllFillDialects,
                              .slice = [](const slicecheck_call* call) { return run_slice(*call, slice); },
                              .fill = [](const slicecheck_call* call) { return run_fill(*call, fill); },
                              .modes = kModes.data(),
                              .paths = path_names()});
  return &kBackend;
}
