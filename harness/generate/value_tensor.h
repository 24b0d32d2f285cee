// The value of an assignment or a gradient, whose shape follows from the slice.
#pragma once

#include "harness/generate/rng.h"
#include "harness/generate/shrink.h"

namespace slicecheck {

// The call's slice, as a call of `dialect`. A dtype that this lacks gives way to one as wide.
Call forward_slice(const Call& call, Dialect dialect);

// Takes the shape, view and arguments of a changed forward slice. The value keeps its likeness to the slice: the same
// axes are broadcast, or wrong.
void take_forward_slice(Call& call, const Call& forward);

// Makes the value a view of any kind that the dialect has.
void draw_value_view(Rng& rng, Call& call);

// A shape that is nearly the value's own.
void misshape_value(Rng& rng, Call& call);

// Offers a value with no view or a simpler one, and a shape nearer to the slice's.
void shrink_value_tensor(Shrinker& shrinker);

}  // namespace slicecheck
