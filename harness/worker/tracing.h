// Receives the calls of code that was compiled with -fsanitize-coverage=trace-pc,trace-cmp.
#pragma once

#include "harness/worker/trace.h"

namespace slicecheck {

// From now on, each block is posted when it is first reached. Returns whether any library is instrumented.
bool watch_blocks(SharedTrace& shared);

// While one lasts, edges and comparisons are recorded too. Its end posts them.
class Tracing {
 public:
  Tracing();
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;
  ~Tracing();
};

}  // namespace slicecheck
