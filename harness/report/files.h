// Writes reports and corpus files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "harness/triage/finding.h"

namespace slicecheck {

// Throws InputError unless a file can be written at this path. `flag` is the option that named it.
void require_writable(const std::filesystem::path& file, std::string_view flag);

// Readers see the old file or the new one, never a part.
void write_whole(const std::filesystem::path& file, std::string_view text);

// Saves the witness as a case file, named by its contents. Returns the path, and whether the file is new.
std::pair<std::filesystem::path, bool> save_finding(const std::filesystem::path& folder, std::string_view backend,
                                                    const Finding& finding);

}  // namespace slicecheck
