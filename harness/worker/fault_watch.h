// What a worker leaves in the shared results when a signal ends it.
#pragma once

#include <csignal>
#include <functional>
#include <string>

#include "harness/execute/judge.h"
#include "harness/worker/shared_results.h"

namespace slicecheck {

// From now on, the guard that a fault has touched. `own_stack` gives an interpreter's frames, and may be empty.
void watch_guards(const Judge& judge, SharedResults& shared_results, std::function<std::string()> own_stack);

// While one lasts, also the stack. That takes long, and takes over signals that a backend may use, so it is only for a
// call that is known to fail.
class StackWatch {
 public:
  StackWatch();
  StackWatch(const StackWatch&) = delete;
  StackWatch& operator=(const StackWatch&) = delete;
  ~StackWatch();

  static bool is_on();

 private:
  static constexpr std::array kSignals{SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL};
  std::array<struct sigaction, kSignals.size()> before_{};
};

}  // namespace slicecheck
