// The kernel library's CPU kernels as a backend.
#include <bit>
#include <string>

#include "harness/backends/cpu_calls.h"
#include "impl/cpu/highway_pool.h"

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

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  static const std::string kVersion = std::string(SLICECHECK_VERSION " ") + cpu::target_name();
  static const auto kPaths = [] {
    auto names = cpu::kPathNames;
    names.at(std::bit_width(cpu::target_paths())) = nullptr;
    return names;
  }();
  static const slicecheck_backend kBackend = CpuCalls<pool_for>::describe(kVersion.c_str(), kPaths.data());
  return &kBackend;
}
