// A copy or a fill with everything decided but its addresses. It points at nothing of its own, so it may be copied.
#pragma once

#include "impl/cpu/job.h"
#include "impl/cpu/run.h"
#include "impl/cpu/schedule.h"

namespace slicecheck::impl::cpu {

struct Prepared {
  Pattern pattern;
  Schedule schedule;
  Job job;
};

// `prepared` is a Prepared. The others point at the tensors' first elements, and a fill does not look at `src`.
using Entry = void (*)(const void* prepared, const void* src, void* dst);

// Each returns the function that runs it.
Entry prepare_copy(const Plan& plan, Prepared& prepared, const Pool* pool = nullptr,
                   int64_t streaming_bytes = kStreamingBytes);
Entry prepare_fill(const Plan& plan, const Pattern& pattern, Prepared& prepared, const Pool* pool = nullptr,
                   int64_t streaming_bytes = kStreamingBytes);

}  // namespace slicecheck::impl::cpu
