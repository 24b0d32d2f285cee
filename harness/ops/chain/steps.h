// The parts of the chain's row.
#pragma once

#include "harness/generate/dims.h"
#include "harness/generate/refit.h"
#include "harness/generate/shrink.h"

namespace slicecheck {

// One of a step's slices as a call, on the tensor that the step gets.
inline Call slice_in_chain(const Call& chain, const Ints& shape, const SliceArgs& args = {}) {
  return {.dialect = chain.dialect, .dtype = chain.dtype, .shape = shape, .slice = args};
}

void draw_chain(Rng& rng, Call& call, const Sizing& sizing);
// Adds a valid step to a valid chain, if it finds one.
void draw_further_step(Rng& rng, Call& call);

// Appends the steps of `model` from `first` on to `call`, each changed to fit the tensor that it now gets. `origins`
// are those of the tensor at the end of `call`; by default they are guessed.
void append_refitted(Call& call, const Call& model, size_t first, std::optional<Origins> origins = {});

void shrink_chain(Shrinker& shrinker);

}  // namespace slicecheck
