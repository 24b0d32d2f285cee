// Plug-ins that were compiled with AddressSanitizer or UndefinedBehaviorSanitizer.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace slicecheck {

// What must stand before a worker's command so that the plug-in loads, and ends at its first error. Nothing for a
// plug-in that has no sanitizer. Throws LoadError if its runtime is not found.
std::vector<std::string> sanitizer_prefix(const std::filesystem::path& plugin);

// The sanitizer and the kind of error, with its line if the report starts with that.
std::string sanitizer_symptom(std::string_view report);

// Whether the error is an access to memory that is not the backend's.
bool is_of_memory(std::string_view report);

// Without the frames, which have no names, the shadow bytes, and what changes from one process to the next.
std::string report_excerpt(std::string_view report);

}  // namespace slicecheck
