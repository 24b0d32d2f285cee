// Whether a backend works on a large input where it lies. One that copies it cannot be given a huge one.
#pragma once

#include "harness/execute/trial.h"
#include "harness/model/capabilities.h"

namespace slicecheck {

// Tries two elements of a few MiB, in the op and dtype of `like`. The backend must leave most of the input untouched,
// and take hardly longer for more of it.
bool takes_sparse_inputs(Trial& trial, const Capabilities& backend, const Call& like, int mode);

}  // namespace slicecheck
