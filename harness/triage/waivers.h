// Known faults, and the built-in ones: real faults of the pinned libtorch, each under as narrow a condition as is
// known.
#pragma once

#include <string>
#include <string_view>

#include "harness/cases/case.h"
#include "harness/judge/outcome.h"

namespace slicecheck {

struct Waiver {
  std::string id, text, link;
};

// Null if the finding is not known. Another version of the backend has no waivers.
const Waiver* waiver_for(std::string_view backend, std::string_view version, const Call& call, const Ruling& ruling,
                         Verdict verdict);

}  // namespace slicecheck
