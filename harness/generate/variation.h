// Random changes to a case.
#pragma once

#include <vector>

#include "harness/generate/rng.h"
#include "harness/model/operations.h"

namespace slicecheck {

// Changes one thing: an argument, a dimension, the view, the dtype (to one of `dtypes`), or only the data. After the
// original, such a call makes a cache with too short a key give a stale plan.
Case draw_sibling(Rng& rng, Case c, const std::vector<Dtype>& dtypes);

// One to three changes, to learn what a fault depends on: those of a sibling, or a new axis, size, cut, spelling or
// kind of data. It has no `expect`.
Case draw_neighbour(Rng& rng, const Case& c, const std::vector<Dtype>& dtypes);

// The call, which has no view yet, most often becomes invalid. It may become unspecified, or stay valid in a spelling
// that no speller would choose: the reference decides.
void mutate_slice(Rng& rng, Call& call);

// One number, cut, axis or mask bit.
void change_slice(Rng& rng, Call& call);

}  // namespace slicecheck
