// The text between the brackets of a NumPy index, such as "1:, ..., None, ::-2, 3".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.h"

namespace slicecheck {

// Throws InputError.
Index parse_index(std::string_view text);
std::string index_text(const Index& index);

// As people type them on a command line: "2,3", "[2, 3]" or "2x3"; "x[-1, np.newaxis]". These throw InputError.
Ints parse_typed_shape(std::string_view text);
Index parse_typed_index(std::string_view text);

}  // namespace slicecheck
