// The kernel library's CPU kernels as a backend.
#include <bit>
#include <string>

#include "harness/backends/cpu_calls.h"
#include "harness/backends/cpu_pools.h"

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  namespace cpu = slicecheck::impl::cpu;
  static const std::string kVersion = std::string(SLICECHECK_VERSION " ") + cpu::target_name();
  static const auto kPaths = [] {
    auto names = cpu::kPathNames;
    names.at(std::bit_width(cpu::target_paths())) = nullptr;
    return names;
  }();
  static const slicecheck_backend kBackend = CpuCalls<pool_for>::describe(kVersion.c_str(), kPaths.data());
  return &kBackend;
}
