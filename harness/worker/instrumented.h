// The libraries in this process that were compiled with -fsanitize-coverage, and their blocks.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/worker/trace.h"

namespace slicecheck {

struct InstrumentedLibrary {
  std::string path;
  uintptr_t base = 0, begin = 0, end = 0;  // the last two are of its code
};

// In the order in which they were loaded.
std::vector<InstrumentedLibrary> instrumented_libraries();

struct CodeCoverage {
  uint64_t blocks = 0, reached_blocks = 0;
  std::vector<std::string> never_reached;
};

// Lines need addr2line, and a library compiled with -g. Without that, whole functions are listed. Headers in an include
// folder are left out, as not the kernel's own.
CodeCoverage code_coverage(const std::set<CodePlace>& reached);

}  // namespace slicecheck
