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

}  // namespace slicecheck
