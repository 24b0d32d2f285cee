// The kernel library's CPU kernels as a backend.

#include <string>

#include "harness/backends/planning.h"
#include "impl/cpu/highway_pool.h"
#include "impl/cpu/kernels.h"
#include "impl/cpu/run.h"

namespace slicecheck::backends {
namespace {

// Three workers on any machine: enough to split rows unevenly, and the same splits everywhere.
const impl::cpu::Pool* pool() {
  static hwy::ThreadPool threads(2);
  static const impl::cpu::Pool kPool = impl::cpu::pool_of(threads);
  return &kPool;
}

slicecheck_result slice(const slicecheck_call& call, const impl::Plan& plan, std::span<std::byte> output) {
  impl::cpu::copy(plan, call.tensor.data, output.data(), pool());
  return kDone;
}

slicecheck_result fill(const slicecheck_call& call, const impl::Plan& plan, const impl::Pattern& pattern) {
  impl::cpu::fill(plan, pattern, call.tensor.data, pool());
  return kDone;
}

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  static const std::string kVersion = std::string(SLICECHECK_VERSION " ") + slicecheck::impl::cpu::target_name();
  static const slicecheck_backend kBackend{.abi_version = SLICECHECK_ABI_VERSION,
                                           .struct_size = sizeof(slicecheck_backend),
                                           .version = kVersion.c_str(),
                                           .slice_dialects = kAllSliceDialects,
                                           .fill_dialects = kAllFillDialects,
                                           .slice = [](const slicecheck_call* call) { return run_slice(*call, slice); },
                                           .fill = [](const slicecheck_call* call) { return run_fill(*call, fill); }};
  return &kBackend;
}
