// Saves findings in a folder that other runs may share.
#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

#include "harness/results/finding.h"

namespace slicecheck {

// Leaves a file that another run has made. Returns whether it is new.
bool save_in_corpus(const std::filesystem::path& file, std::string_view text);

// Removes a file that this process has made with save_in_corpus, unless another has saved or changed it since.
void withdraw_from_corpus(const std::filesystem::path& file);

// Saves the witness in that way, as a case file named by its contents. Returns the path, and whether the file is new.
std::pair<std::filesystem::path, bool> save_finding(const std::filesystem::path& folder, std::string_view backend,
                                                    const Finding& finding);

}  // namespace slicecheck
