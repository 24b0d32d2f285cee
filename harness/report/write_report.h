// A run's reports, each in the form that its file's ending picks.
#pragma once

#include <filesystem>

#include "harness/results/results.h"

namespace slicecheck {

// Throws InputError unless there is a form with this ending, and the file can be written.
void check_report_path(const std::filesystem::path& file);

void write_report(const std::filesystem::path& file, const Results& results);

}  // namespace slicecheck
