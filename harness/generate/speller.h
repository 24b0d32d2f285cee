// Spells a selection in a dialect. Generation, shrinking and translation all go through here.
#pragma once

#include "harness/generate/rng.h"
#include "harness/model/case.h"

namespace slicecheck {

// Writes the slice arguments of `call`, which has none yet, from its dialect, shape and index width: in a random one of
// the dialect's ways, or with no Rng in the plainest. Returns false, having written nothing, if the dialect has no
// words for the selection. Where a dialect bends the result (acl drops leading 1s) only the reference can tell, so
// callers that need exactness ask it.
[[nodiscard]] bool spell(const Selection& selection, Call& call, Rng* rng = nullptr);

// A step that is never taken becomes 1, which every dialect can say.
Selection with_plain_steps(Selection selection);

// spell() in place of the arguments that the call has. It stays as it is if the dialect has no words for it.
void respell(const Selection& selection, Dialect dialect, Rng* rng, Call& call);

}  // namespace slicecheck
