// A run's reports, each in the form that its file's ending picks.
#pragma once

#include <filesystem>
#include <string>

#include "harness/results/results.h"

namespace slicecheck {

std::string json_report(const Results& results);
std::string junit_report(const Results& results);
std::string markdown_report(const Results& results);
std::string html_report(const Results& results);  // one page, which has no script and loads nothing

// The witness's tensors as grids, with the selected and the wrong elements marked.
std::string html_grid(const Finding& finding);

std::vector<std::string> report_endings();
void write_report(const std::filesystem::path& file, const Results& results);

// What --version prints. The first line is the program's name and version alone, for scripts.
std::string version_text();

}  // namespace slicecheck
