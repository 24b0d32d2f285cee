// A finding's tensors as grids of elements, for the HTML report.
#pragma once

#include <string>

#include "harness/results/finding.h"

namespace slicecheck {

std::string html_grid(const Finding& finding);

}  // namespace slicecheck
