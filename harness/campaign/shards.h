// A shard's results in full, which its JSON report carries for `merge`.
#pragma once

#include <string>

#include "harness/casefile/case_json.h"
#include "harness/results/results.h"

namespace slicecheck {

// The report's "shard".
Json shard_json(const Results& results);

// Throws InputError unless the file is a whole shard's report.
Results read_shard(const std::string& path);

// It needs no backend, and the reports may come in any order. Throws InputError if a shard is missing, repeated,
// unfinished or of another run.
Results merge_shards(const std::vector<std::string>& paths);

}  // namespace slicecheck
