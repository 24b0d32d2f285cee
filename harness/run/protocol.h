// What the harness and its workers tell each other, as JSON. serve.h lists the requests.
#pragma once

#include "harness/cases/json.h"
#include "harness/generate/deck.h"
#include "harness/judge/outcome.h"

namespace slicecheck {

Json capabilities_json(const Capabilities& capabilities);
Capabilities capabilities_from(const Json& json);

Json deck_json(const DeckSpec& spec);
DeckSpec deck_from(const Json& json);

Json outcome_json(const Outcome& outcome);
Outcome outcome_from(const Json& json);

}  // namespace slicecheck
