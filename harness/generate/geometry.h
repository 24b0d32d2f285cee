// Draws shapes, what to select from them, and views.
#pragma once

#include "harness/generate/dims.h"
#include "harness/model/case.h"

namespace slicecheck {

// Sets the shape of `call` from its dialect, dtype and index width, and returns a selection that the dialect can say.
// The selection comes first and its spelling later, because independent random bounds nearly always select nothing.
Selection draw_selection(Rng& rng, Call& call, const Sizing& sizing = {});

// A selection from the shape that `call` has.
Selection draw_selection_within(Rng& rng, const Call& call);

struct ViewKinds {
  bool backward, overlapping;
};
reference::View draw_view(Rng& rng, const Ints& shape, ViewKinds kinds);

}  // namespace slicecheck
