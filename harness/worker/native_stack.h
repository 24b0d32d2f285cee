// The calling thread's stack, as text.
#pragma once

#include <string>

namespace slicecheck {

// From the code that a signal has stopped, up to the harness or the interpreter: a line a frame, with its file and line
// where the code has them. It is empty if the compiler has no std::stacktrace.
std::string native_stack();

}  // namespace slicecheck
