// The JSON report, format 1.
#pragma once

#include <string>

#include "harness/results/results.h"

namespace slicecheck {

std::string json_report(const Results& results);

}  // namespace slicecheck
