// Cases as JSON, format 1.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "harness/cases/case.h"

namespace slicecheck {

using Json = nlohmann::ordered_json;

// Throws InputError, most often KeyError. A case that it returns is within the limits of case.h.
Case case_from_json(const Json& json);
Json case_to_json(const Case& c);

// Bytes that are not UTF-8, which a backend's message may hold, become U+FFFD.
std::string json_text(const Json& json, int indent = -1);
std::string case_text(const Case& c);

// "tf int16[35]  begin=[0] end=[0] strides=[-2]"
std::string describe(const Case& c);

}  // namespace slicecheck
