// The worker's side: a process that holds one backend and judges the cases that the harness asks for.
//
// Each request and reply is one line of JSON:
//   {"modes"}                         -> the backend's declarations     (first, once)
//   {"sequence", "first", "from"}         -> {}   cases by index, until the shared results say stop or are full of
//   failures, or with
//                                             "pause" one fails; their records and failures go on the shared results
//   {"cases", "from"}                 -> {}   the same for given cases, each looked at closely
//   {"examine"}, {"glance", "side"}   -> the outcome of a close look, with its evidence, or of one call
//   {"model"}                         -> the outcome of one call, and its modelled cost
//   {"record", "mode"}                -> the backend's own answer in that mode, as recorder.h says
//   {"enter", "stage", "threads"}     -> the outcome of one call, and the modes that may now be timed on it
//   {"turn"}                          -> samples of that call's time in this mode
//   {"script", "mode", "data pattern", ...}   -> {"text"} or {"why_not"}: a reproducer of that case
//   {"unload"}                         -> the process ends
// A failure of the worker's own, as opposed to the backend's, is the reply {"error"}.
#pragma once

#include <slicecheck/backend.h>

#include <functional>

#include "harness/casefile/case_json.h"

namespace slicecheck {

inline constexpr const char* kWorkerFlag = "--worker";

// Answers a request (judge/request.h) that also has the finding's "verdict" and the "timeout".
using ScriptWriter = std::function<Json(const Json&)>;

// Runs until the harness closes the socket or dies. `load` may throw, to say why it cannot, and may set `writer`.
[[noreturn]] void serve(const std::function<slicecheck_backend()>& load, const ScriptWriter& writer = {});

}  // namespace slicecheck
