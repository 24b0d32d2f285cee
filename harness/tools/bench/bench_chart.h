// A benchmark as an SVG picture: a line a workload, with a mark for each backend on a scale of ratios.
#pragma once

#include <string>

#include "harness/tools/bench/timings.h"

namespace slicecheck {

std::string bench_chart(const Timings& timings);

}  // namespace slicecheck
