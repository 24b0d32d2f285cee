// Whether a backend gets a case, and in which words.
#pragma once

#include <optional>
#include <string_view>

#include "harness/model/capabilities.h"

namespace slicecheck {

// The limit that the call is outside of, or nothing.
std::string_view broken_limit(const Limits& limits, const Call& call, const Ruling& ruling);

struct Admission {
  std::string_view refusal;  // empty if the backend gets the case
  std::optional<Call> translation;
};

Admission admit(const Capabilities& backend, const Case& c, const Ruling& ruling);

}  // namespace slicecheck
