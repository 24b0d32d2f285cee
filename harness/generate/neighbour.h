// A case that differs from a given one in a few ways, to learn which of them a fault depends on.
#pragma once

#include <vector>

#include "harness/generate/rng.h"
#include "harness/model/case.h"

namespace slicecheck {

// One to three changes: those of a sibling, or a new axis, size, cut, spelling or kind of data. It has no `expect`.
Case draw_neighbour(Rng& rng, const Case& c, const std::vector<Dtype>& dtypes);

}  // namespace slicecheck
