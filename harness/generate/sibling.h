// A call that is nearly the one before it, which is when a cache with too short a key gives a stale plan.
#pragma once

#include "harness/generate/rng.h"
#include "harness/model/case.h"

namespace slicecheck {

// Changes one thing: a number, a mask, a side, the view, the dtype (to one of `dtypes`), the value, or only the data.
Case draw_sibling(Rng& rng, Case c, const std::vector<Dtype>& dtypes);

}  // namespace slicecheck
