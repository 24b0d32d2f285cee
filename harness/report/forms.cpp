#include "harness/report/forms.h"

#include <fmt/format.h>

#include <ranges>

#include "built_in.h"
#include "harness/base/files.h"
#include "harness/base/json_file.h"

namespace slicecheck {

constexpr auto kForms = std::to_array<std::pair<const char*, std::string (*)(const Results&)>>(
    {{".json", json_report}, {".xml", junit_report}, {".html", html_report}, {".md", markdown_report}});

std::vector<std::string> report_endings() {
  const auto endings = std::views::keys(kForms);
  return {endings.begin(), endings.end()};
}

void write_report(const std::filesystem::path& file, const Results& results) {
  for (const auto& [ending, text_of] : kForms) {
    if (ending == ending_of(file)) write_whole(file, text_of(results));
  }
}

// DLPack's version is its header's, which its CMake package does not follow. RapidCheck states none.
std::string version_text() {
  return fmt::format(
      "slicecheck {}\nplug-in ABI {}\nbuilt with\n  {}\n  {}\n  DLPack {}.{}\n  RapidCheck (unversioned)",
      SLICECHECK_VERSION, SLICECHECK_ABI_VERSION, kCompiler, kLibraries, DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION);
}

}  // namespace slicecheck
