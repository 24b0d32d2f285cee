// Joins the shards of one run. It needs no backend.
#pragma once

#include <string>
#include <vector>

#include "harness/results/results.h"

namespace slicecheck {

// The reports may come in any order. Throws InputError if a shard is missing, repeated, unfinished or of another run.
Results merge_shards(const std::vector<std::string>& paths);

}  // namespace slicecheck
