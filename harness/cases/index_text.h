// The text between the brackets of a NumPy index, such as "1:, ..., None, ::-2, 3".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/cases/case.h"

namespace slicecheck {

// Throws InputError.
std::vector<Item> parse_index(std::string_view text);
std::string index_text(const std::vector<Item>& index);

}  // namespace slicecheck
