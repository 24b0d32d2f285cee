// The worker's side: a process that holds one backend and judges the cases that the harness asks for.
//
// Each request and reply is one line of JSON. A request's first key says what it is:
//   {"modes"}                          the backend's declarations; first, and once
//   {"sequence", "first", "from"}      runs cases by index, and posts what comes of them to the shared results, until
//                                      those say stop or are full of failures, or with "pause" until one fails
//   {"cases", "from"}                  the same for given cases, with all data patterns
//   {"all_patterns"}, {"once", "side"} the outcome of a case, with its evidence
//   {"aligned"}                        the outcome of a call on page-aligned buffers, and the "calls" that have passed
//   {"aligned", "stage", "threads"}    the same, after which
//   {"turn"}                           gives "samples" of that call's time in this mode
//   {"record", "mode"}                 the backend's own answer in that mode, as recorder.h says
//   {"script", "mode", "data_pattern"} {"text"} or {"why_not"}: a reproducer of that case
//   {"unload"}                         the process ends
// A failure of the worker's own, as opposed to the backend's, is the reply {"error"}.
#pragma once

#include <slicecheck/backend.h>

#include <functional>

#include "harness/casefile/case_json.h"

namespace slicecheck {

inline constexpr const char* kWorkerFlag = "--worker";

// Answers a request (execute/reproducer_request.h) that also has the finding's "verdict" and the "timeout".
using ScriptWriter = std::function<Json(const Json&)>;

// Runs until the harness closes the socket or dies. `load` may throw, to say why it cannot, and may set `writer`.
[[noreturn]] void serve(const std::function<slicecheck_backend()>& load, const ScriptWriter& writer = {});

}  // namespace slicecheck
