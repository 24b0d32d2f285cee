// Reads a backend's own answer to a case off its outputs, in the worker. The reference has no part in that answer.
#pragma once

#include <slicecheck/backend.h>

#include <cstdint>

#include "harness/casefile/case_json.h"
#include "harness/execute/heartbeat.h"

namespace slicecheck {

// Of a longer output, only the shape is recorded.
inline constexpr int64_t kLongestRecordedTake = 65536;

// The reply is an outcome. A pass has the case with its `expect`
// under "answered", and the evidence of any other verdict says why there is no answer.
Json answer_for_record(Case c, int mode, const slicecheck_backend& backend, Heartbeat& heartbeat);

}  // namespace slicecheck
