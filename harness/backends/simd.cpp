// The kernel library's CPU kernels as a backend.
#include <string>

#include "harness/backends/planning.h"
#include "impl/cpu/highway_pool.h"
#include "impl/cpu/kernels.h"
#include "impl/cpu/run.h"

namespace slicecheck::backends {
namespace {

namespace cpu = impl::cpu;

// Three workers on any machine: enough to split rows unevenly, and the same splits everywhere.
[[gnu::noinline]] const cpu::Pool* checking_pool() {
  static hwy::ThreadPool threads(2);
  static const cpu::Pool kPool = cpu::pool_of(threads, int64_t{512} << 10);
  return &kPool;
}

// Its threads spin while they wait, as libtorch's and Eigen's do. A worker serves one run, so the count never changes.
[[gnu::noinline]] const cpu::Pool* timing_pool(int count) {
  static hwy::ThreadPool threads(count - 1);
  static const cpu::Pool kPool = [] {
    threads.SetWaitMode(hwy::PoolWaitMode::kSpin);
    return cpu::pool_of(threads, cpu::kSpinningGrainBytes);
  }();
  return &kPool;
}

const cpu::Pool* pool_for(const slicecheck_call& call) {
  return call.threads == 1 ? nullptr : call.threads == 0 ? checking_pool() : timing_pool(call.threads);
}

// Generated cases are too small to be streamed, so outside a benchmark those of an odd length are anyway.
int64_t streaming_bytes(const slicecheck_call& call, const impl::Plan& plan) {
  return call.threads == 0 && plan.elements % 2 == 1 ? 4096 : cpu::kStreamingBytes;
}

slicecheck_result copy_planned(const slicecheck_call& call, const impl::Plan& plan, std::span<std::byte> output) {
  *call.paths = cpu::copy(plan, call.tensor.data, output.data(), pool_for(call), streaming_bytes(call, plan));
  return kDone;
}

slicecheck_result fill_planned(const slicecheck_call& call, const impl::Plan& plan, const impl::Pattern& pattern) {
  *call.paths = cpu::fill(plan, pattern, call.tensor.data, pool_for(call), streaming_bytes(call, plan));
  return kDone;
}

[[gnu::flatten]] slicecheck_result slice(const slicecheck_call* call) { return run_slice(*call, copy_planned); }
[[gnu::flatten]] slicecheck_result fill(const slicecheck_call* call) { return run_fill(*call, fill_planned); }

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  static const std::string kVersion = std::string(SLICECHECK_VERSION " ") + cpu::target_name();
  static const slicecheck_backend kBackend{.abi_version = SLICECHECK_ABI_VERSION,
                                           .struct_size = sizeof(slicecheck_backend),
                                           .version = kVersion.c_str(),
                                           .slice_dialects = kAllSliceDialects,
                                           .fill_dialects = kAllFillDialects,
                                           .slice = slice,
                                           .fill = fill,
                                           .paths = cpu::kPathNames.data()};
  return &kBackend;
}
