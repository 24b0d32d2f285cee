#include "harness/base/json.h"

#include <nlohmann/json.hpp>

namespace slicecheck {

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string as_utf8(std::string_view bytes) { return Json::parse(json_text(bytes)).get<std::string>(); }

}  // namespace slicecheck
