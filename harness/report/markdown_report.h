// A run as GitHub's Markdown, for a job's summary.
#pragma once

#include <string>

#include "harness/results/results.h"

namespace slicecheck {

std::string markdown_report(const Results& results);

}  // namespace slicecheck
