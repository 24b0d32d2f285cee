#include "harness/worker/interrupt.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace slicecheck {
namespace {

std::atomic<int> g_interrupts = 0;
Clock::time_point g_deadline = Clock::time_point::max();

void on_interrupt(int /*signal*/) {
  if (++g_interrupts >= 3) _exit(kExitInterrupted);
}

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_interrupt);
  if (std::signal(SIGHUP, on_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // as under nohup
}

int interrupt_count() { return g_interrupts; }

void set_deadline(Clock::time_point deadline) { g_deadline = deadline; }

double overtime_seconds() { return -std::chrono::duration<double>(g_deadline - Clock::now()).count(); }

}  // namespace slicecheck
