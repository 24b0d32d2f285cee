// The calls that model exporters really emit.
#pragma once

#include "harness/generate/rng.h"
#include "harness/model/case.h"

namespace slicecheck {

// A small one, in the words of an exporter. Some have no words in the dialect, or are not valid there.
std::optional<Call> draw_idiom(Rng& rng, Op op, Dialect dialect, Dtype dtype);

}  // namespace slicecheck
