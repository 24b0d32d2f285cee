// Breaks a valid call in one way.
#pragma once

#include "harness/generate/rng.h"
#include "harness/model/case.h"

namespace slicecheck {

// The call, which has no view yet, most often becomes invalid. It may become unspecified, or stay valid in a spelling
// that no speller would choose: the reference decides.
void mutate(Rng& rng, Call& call);

}  // namespace slicecheck
