// Real faults of the pinned libtorch, each under as narrow a condition as is known.
#pragma once

#include <string_view>
#include <vector>

#include "harness/gate/baseline.h"

namespace slicecheck {

// Another backend has none, nor has another version.
std::vector<Waiver> built_in_waivers(std::string_view backend, std::string_view version);

}  // namespace slicecheck
