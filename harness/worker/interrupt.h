// The two things that end a run early: the user, and the clock.
#pragma once

#include <chrono>

namespace slicecheck {

using Clock = std::chrono::steady_clock;

inline constexpr int kExitInterrupted = 130;

// The first SIGINT, SIGTERM or SIGHUP ends the run in order, the second cuts shrinking short, and the third exits at
// once.
void catch_interrupts();
int interrupt_count();

inline Clock::time_point after(double seconds) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

// Set it only while no job runs. Until then there is none.
void set_deadline(Clock::time_point deadline);
// How far past the deadline it is now; negative before it.
double overtime_seconds();

}  // namespace slicecheck
