// The JSON type, and its text.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace slicecheck {

using Json = nlohmann::ordered_json;

// In both, bytes that are not UTF-8, which a backend's message may hold, become U+FFFD.
std::string as_utf8(std::string_view bytes);
std::string json_text(const Json& json, int indent = -1);

}  // namespace slicecheck
