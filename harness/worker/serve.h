// The worker's side: a process that holds one backend and judges the cases that the harness asks for.
//
// Each request and reply is one line of JSON. A request's first key says what it is:
//   {"modes", "exits"}                 the backend's declarations; first, and once
//   {"sequence", "first", "from"}      runs cases by index, and posts what comes of them to the shared results, until
//                                      those say stop or are full of failures, or with "pause" until one fails.
//                                      Those below "singly" are not batched
//   {"cases", "from"}                  the same for given cases, with all data patterns, or with "rare" as for a set
//   {"traced", "side"}                 the outcome of one call a mode and its "paths"; its trace is in the shared results
//   {"coverage"}                       what instrumented code has, beside these blocks that were reached
//   {"all_patterns"}, {"once", "side"} the outcome of a case, with its evidence, and with "stack" that too
//   {"aligned"}                        the outcome of a call on page-aligned buffers, and the "calls" that have passed
//   {"aligned", "stage", "threads"}    the same, after which
//   {"turn"}                           gives "samples" of that call's time in this mode
//   {"record", "mode"}                 the backend's own answer in that mode, as recorder.h says
//   {"script", "mode", "data_pattern"} {"text"} or {"why_not"}: a reproducer of that case
//   {"unload"}                         the process ends, and with "exits" as a program does, writing its coverage data
// A failure of the worker's own, as opposed to the backend's, is the reply {"error"}.
#pragma once

#include <slicecheck/backend.h>

#include <sys/types.h>

#include <functional>
#include <span>

#include "harness/casefile/case_json.h"

namespace slicecheck {

inline constexpr const char* kWorkerFlag = "--worker";

// With this variable, a worker's command runs the cases in the file of that descriptor, once and in its own process.
inline constexpr const char* kInProcessVariable = "SLICECHECK_IN_PROCESS";

// What an interpreter can do beyond the backend interface. Each may be empty.
struct Extras {
  // Answers a request (execute/reproducer_request.h) that also has the finding's "verdict" and the "timeout".
  std::function<Json(const Json&)> write_script;
  // Runs calls together, so that it has their answers when each is made. With none, it drops the answers that it has.
  std::function<void(std::span<const slicecheck_call* const>)> run_batch;
  std::function<std::string()> stack;
};

// `load` may throw, to say why it cannot, and may set the extras.
using Load = std::function<slicecheck_backend(Extras&)>;

// Forks a worker whenever the harness asks. Each runs until the harness closes its socket or dies.
[[noreturn]] void serve(const std::function<pid_t()>& fork_process, const Load& load);

}  // namespace slicecheck
