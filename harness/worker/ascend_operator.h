// Builds an Ascend operator project into a plug-in.
#pragma once

#include <filesystem>

namespace slicecheck {

// Returns the plug-in, in the user's cache folder. Only what has changed is compiled. Throws LoadError.
std::filesystem::path build_ascend_operator(const std::filesystem::path& folder);

}  // namespace slicecheck
