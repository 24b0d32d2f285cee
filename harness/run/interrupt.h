// Ctrl-C and SIGTERM. The first ends the run in order, the second cuts shrinking short, and the third exits at once.
#pragma once

namespace slicecheck {

inline constexpr int kExitInterrupted = 130;

void catch_interrupts();
int interrupt_count();

}  // namespace slicecheck
