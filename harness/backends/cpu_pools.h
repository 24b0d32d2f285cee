// The threads of the backends that run the CPU kernels.
#pragma once

#include <slicecheck/backend.h>

#include "impl/cpu/highway_pool.h"

namespace slicecheck::backends {

// Three workers on any machine: enough to split rows unevenly, and the same splits everywhere.
[[gnu::noinline]] inline const impl::cpu::Pool* checking_pool() {
  static hwy::ThreadPool threads(2);
  static const impl::cpu::Pool kPool = impl::cpu::pool_of(threads, int64_t{512} << 10);
  return &kPool;
}

// Its threads spin while they wait, as libtorch's and Eigen's do. A worker serves one run, so the count never changes.
[[gnu::noinline]] inline const impl::cpu::Pool* timing_pool(int count) {
  static hwy::ThreadPool threads(count - 1);
  static const impl::cpu::Pool kPool = [] {
    threads.SetWaitMode(hwy::PoolWaitMode::kSpin);
    return impl::cpu::pool_of(threads, impl::cpu::kSpinningGrainBytes);
  }();
  return &kPool;
}

inline const impl::cpu::Pool* pool_for(const slicecheck_call& call) {
  return call.threads == 1 ? nullptr : call.threads == 0 ? checking_pool() : timing_pool(call.threads);
}

}  // namespace slicecheck::backends
