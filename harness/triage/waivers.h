// The built-in waivers: real faults of the pinned libtorch and Eigen, each under as narrow a condition as is known.
#pragma once

#include <string_view>

#include "harness/cases/case.h"
#include "harness/judge/outcome.h"

namespace slicecheck {

struct Waiver {
  std::string_view id, backend, version, text;
  bool (*covers)(const Call& call, const Ruling& ruling, Verdict verdict);
};

// Null if the finding is not known. Another version of the backend has no waivers.
const Waiver* waiver_for(std::string_view backend, std::string_view version, const Call& call, const Ruling& ruling,
                         Verdict verdict);

}  // namespace slicecheck
