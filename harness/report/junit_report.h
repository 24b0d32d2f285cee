// A run as JUnit XML, in the form that both Ant's schema and Jenkins's accept.
#pragma once

#include <string>

#include "harness/results/results.h"

namespace slicecheck {

std::string junit_report(const Results& results);

}  // namespace slicecheck
