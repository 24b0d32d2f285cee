// Highway's thread pool as a Pool, for the backend and the tests. The library itself does not use it.
#pragma once

#include <hwy/contrib/thread_pool/thread_pool.h>

#include "impl/cpu/pool.h"

namespace slicecheck::impl::cpu {

// It serves one call at a time.
inline Pool pool_of(hwy::ThreadPool& threads, int64_t grain_bytes = kSleepingGrainBytes) {
  return {static_cast<int>(threads.NumWorkers()), &threads,
          [](void* context, int64_t tasks, Pool::Task task, void* argument) {
            static_cast<hwy::ThreadPool*>(context)->Run(
                0, tasks, [=](uint64_t index, size_t /*worker*/) { task(argument, static_cast<int64_t>(index)); });
          },
          grain_bytes};
}

}  // namespace slicecheck::impl::cpu
