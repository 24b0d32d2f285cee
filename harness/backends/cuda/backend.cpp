// The kernel library's CUDA kernels as a backend, on whichever device it is linked with.
#include <cstdio>
#include <cstdlib>

#include "harness/backends/cuda/session.h"
#include "harness/backends/planning.h"
#include "harness/backends/writing.h"

namespace slicecheck::backends::cuda {
namespace {

// It is never destroyed, because the CUDA runtime may have shut down by then.
Session* g_session = nullptr;

template <class Run>
slicecheck_result with_verdict(const slicecheck_call& call, Run run) {
  static std::string message;
  try {
    *call.paths |= run();
    return kDone;
  } catch (const Stop& stop) {
    message = stop.what();
    if (stop.cause == Stop::Cause::kNoMemory) return {SLICECHECK_NOT_JUDGED, "the device has too little memory"};
    if (stop.cause == Stop::Cause::kOutOfBounds) return {SLICECHECK_OUT_OF_BOUNDS, message.c_str()};
    if (stop.cause == Stop::Cause::kEmulatedFault) return {SLICECHECK_CRASHED, message.c_str()};
    // The harness calls this a crash, and gives the next case a new process.
    std::fprintf(stderr, "%s\n", stop.what());
    std::quick_exit(EXIT_FAILURE);
  }
}

Buffer buffer_of(const Hull& hull) { return {{hull.begin, hull.bytes}, hull.lead_bytes}; }

slicecheck_result copy(const slicecheck_call& call, const impl::Plan& plan, const Hull& src, const Hull& dst) {
  return with_verdict(call, [&] { return g_session->copy(call.mode, plan, buffer_of(src), buffer_of(dst)); });
}

slicecheck_result fill(const slicecheck_call& call, const impl::Plan& plan, const impl::Pattern& pattern,
                       const Hull& dst) {
  return with_verdict(call, [&] { return g_session->fill(call.mode, plan, pattern, buffer_of(dst)); });
}

slicecheck_result slice(const slicecheck_call& call, const impl::Plan& plan, std::span<std::byte> output) {
  return copy(call, plan, hull_of(call.tensor), {reinterpret_cast<uint8_t*>(output.data()), output.size(), 0});
}

slicecheck_result fill_target(const slicecheck_call& call, const impl::Plan& plan, const impl::Pattern& pattern) {
  return fill(call, plan, pattern, hull_of(call.tensor));
}

constexpr Kernels kKernels{copy, fill};

slicecheck_backend describe() {
  static std::string text;
  try {
    g_session = new Session;
  } catch (const Stop& stop) {
    return {.abi_version = SLICECHECK_ABI_VERSION,
            .struct_size = sizeof(slicecheck_backend),
            .load_error = (text = stop.what()).c_str()};
  }
  text = SLICECHECK_VERSION " " + g_session->device_name();
  static constexpr std::array<const char*, 4> kModeList{kModes[0], kModes[1], kModes[2], nullptr};
  static const std::vector<std::string> kPaths = path_names();
  static std::array<const char*, 65> path_list{};
  std::ranges::transform(kPaths, path_list.begin(), [](const std::string& name) { return name.c_str(); });
  return with_writing<kKernels>({.abi_version = SLICECHECK_ABI_VERSION,
                                 .struct_size = sizeof(slicecheck_backend),
                                 .version = text.c_str(),
                                 .slice_dialects = kAllSliceDialects,
                                 .fill_dialects = kAllFillDialects,
                                 .slice = [](const slicecheck_call* call) { return run_slice(*call, slice); },
                                 .fill = [](const slicecheck_call* call) { return run_fill(*call, fill_target); },
                                 .modes = kModeList.data(),
                                 .paths = path_list.data(),
                                 .limits = {.refusals = SLICECHECK_NO_HUGE, .slow_calls = 1}});
}

}  // namespace
}  // namespace slicecheck::backends::cuda

const slicecheck_backend* slicecheck_get_backend() {
  static const slicecheck_backend kBackend = slicecheck::backends::cuda::describe();
  return &kBackend;
}
