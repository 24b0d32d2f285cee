// What the harness and its workers tell each other, as JSON. serve.h lists the requests.
#pragma once

#include "harness/casefile/case_json.h"
#include "harness/execute/outcome.h"
#include "harness/generate/case_sequence.h"

namespace slicecheck {

Json capabilities_json(const Capabilities& capabilities);
Capabilities capabilities_from(const Json& json);

Json sequence_json(const SequenceSpec& spec);
SequenceSpec sequence_from(const Json& json);

Json outcome_json(const Outcome& outcome);
Outcome outcome_from(const Json& json);

}  // namespace slicecheck
