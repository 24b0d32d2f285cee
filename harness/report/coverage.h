// What a backend ran, and what it could have run and never did.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/results/results.h"

namespace slicecheck {

struct CoverageGroup {
  std::string_view name;
  // The cases that ran for each thing that the scope and the backend's declarations allow. 0 is never reached.
  std::vector<std::pair<std::string_view, uint64_t>> counts;

  std::vector<std::string> missed() const;
};

// The groups are rules, masks, dtypes, sizes and features.
std::vector<CoverageGroup> coverage_of(const BackendResults& backend, const Scope& scope);

// The same for the backend's own paths.
CoverageGroup paths_of(const BackendResults& backend);

// The first of an instrumented backend's lines that no call reached, and how many more there are.
std::vector<std::string> missed_code(const BackendResults& backend, size_t most);

}  // namespace slicecheck
