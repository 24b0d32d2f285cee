// What `bench` prints, and its JSON report.
#pragma once

#include <string>

#include "harness/tools/bench/timings.h"

namespace slicecheck {

std::string bench_text(const Timings& timings);
std::string bench_json(const Timings& timings);

}  // namespace slicecheck
