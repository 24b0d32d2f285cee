// The worker's side: a process that holds one backend and judges the cases that the harness asks for.
//
// Each request and reply is one line of JSON:
//   {"modes"}                                 -> the backend's declarations     (first, once)
//   {"scope", "seed", "first", "from", "to"}  -> {}   generated cases; their records go on the board
//   {"cases", "from"}                         -> {}   the same for given cases, each looked at closely
//   {"examine"}                               -> the outcome of a close look, with its evidence
// A failure of the worker's own, as opposed to the backend's, is the reply {"error"}.
#pragma once

namespace slicecheck {

// Runs until the harness closes the socket or dies.
[[noreturn]] void serve(const char* library);

}  // namespace slicecheck
