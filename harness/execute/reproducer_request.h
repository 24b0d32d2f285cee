// What a backend needs to write a finding's reproducer: the calls as it got them, their data, and what was due.
//
//   {"earlier": [CALL...], "call": CALL, "due": DUE}
//
// A CALL is {"case", "mode", "buffer", "value_buffer"}: the case or its translation, a mode's position, and its data in
// hex. DUE is {"error": why}, {"element": hex, "nan"}, {"shape"} with a NumPy "index" or a "take" or neither, or {}
// where the case is unspecified.
#pragma once

#include <vector>

#include "harness/casefile/case_json.h"
#include "harness/model/capabilities.h"

namespace slicecheck {

// The earlier calls are made in each of `earlier_modes`. If a script could not show the case, a string says why.
Json reproducer_request_of(const Capabilities& backend, const Case& c, int mode, int data_pattern,
                           const std::vector<int>& earlier_modes);

}  // namespace slicecheck
