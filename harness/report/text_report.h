// What a run prints.
#pragma once

#include <string>
#include <vector>

#include "harness/results/results.h"

namespace slicecheck {

// Columns as wide as their contents. The first `text_columns` are aligned left, and the rest right.
std::string table_text(const std::vector<std::vector<std::string>>& rows, size_t text_columns);

// Backends against dialects and against dtypes, and where they differ on unspecified cases.
std::string comparison_text(const Results& results);

// Known faults, findings, and a line of counts for each backend.
std::string summary_text(const Results& results);

}  // namespace slicecheck
