// What --version prints.
#pragma once

#include <string>

namespace slicecheck {

// The first line is the program's name and version alone, for scripts.
std::string version_text();

}  // namespace slicecheck
