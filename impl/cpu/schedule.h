// Decides whether a job is shared among threads, in what order it goes, and whether it writes past the caches.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/cpu/job.h"
#include "impl/cpu/pool.h"

namespace slicecheck::impl::cpu {

struct Schedule {
  Paths paths;
  bool streams;
  int64_t units, share;  // of the job, and of each task
  Pool pool;             // set only if there are several tasks
};

// It may give the job another kernel.
Schedule schedule_job(const Plan& plan, Job& job, const Pool* pool, int64_t streaming_bytes);

inline bool is_one_kernel_call(const Job& job, const Schedule& schedule) {
  return job.depth <= 2 && !schedule.streams && schedule.share == schedule.units;
}

void run_scheduled(const Job& job, const Schedule& schedule, const std::byte* src, std::byte* dst);

}  // namespace slicecheck::impl::cpu
