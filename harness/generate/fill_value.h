// Draws what a fill writes.
#pragma once

#include <optional>

#include "harness/generate/rng.h"
#include "harness/model/case.h"
#include "reference/fill/number.h"

namespace slicecheck {

// The value as `dtype` holds it: rounded or truncated. None if it is out of an integer type's range, or if a real type
// would lose an imaginary part.
std::optional<Element> hold(Dtype dtype, reference::Number value);

// A scalar or tensor value aimed at the target's limits, ties and special values.
reference::FillArgs draw_fill_args(Rng& rng, Dialect dialect, Dtype target);

}  // namespace slicecheck
