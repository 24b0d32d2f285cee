// A run as one page, with no script and nothing to fetch.
#pragma once

#include <string>

#include "harness/results/results.h"

namespace slicecheck {

std::string html_report(const Results& results);

}  // namespace slicecheck
