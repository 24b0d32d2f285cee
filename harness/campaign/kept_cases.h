// The file of --keep: the cases that searches have kept, for the next to start from.
#pragma once

#include <string>
#include <vector>

#include "harness/model/case.h"

namespace slicecheck {

// None if there is no such file yet. Throws InputError.
std::vector<Case> read_kept(const std::string& path);

// Adds those that the file lacks. Throws std::system_error, and then the file is as it was.
void add_kept(const std::string& path, const std::vector<Case>& cases);

}  // namespace slicecheck
