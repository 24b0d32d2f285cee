#include "harness/run/interrupt.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace slicecheck {
namespace {

std::atomic<int> g_interrupts = 0;

void on_interrupt(int /*signal*/) {
  if (++g_interrupts >= 3) _exit(kExitInterrupted);
}

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_interrupt);
}

int interrupt_count() { return g_interrupts; }

}  // namespace slicecheck
