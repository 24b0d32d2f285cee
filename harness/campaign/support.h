// How much of each op a backend runs, so that one that drifts to "unsupported" does not pass.
#pragma once

#include <string>
#include <vector>

#include "harness/campaign/gated_backend.h"
#include "harness/results/results.h"

namespace slicecheck {

// Of this run, with no pins.
Support support_of(const GatedBackend& subject, const Results& results, const Tally& tally, Op op);

// The modes in which the one clearly runs less than the other. There is none unless their cases are drawn alike.
std::vector<std::string> modes_with_less(const Support& one, const Support& other);

// A sentence for each op and mode in which it clearly runs less than the baseline records.
std::vector<std::string> support_shortfalls(const GatedBackend& subject, const Results& results, const Tally& tally,
                                            const Baseline& baseline);

}  // namespace slicecheck
