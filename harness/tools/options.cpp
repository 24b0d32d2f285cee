#include "harness/tools/options.h"

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/base/json_file.h"
#include "harness/report/write_report.h"

namespace slicecheck {

void check_report_paths(const Options& options) {
  for (const std::string& report : options.reports) {
    if (options.command != Command::kJudge) require_apart(report, options.paths, "--report");
    require_apart(report, options.near, "--report");
    if ((options.command == Command::kModel || options.command == Command::kDiff) && ending_of(report) != ".json")
      throw InputError(fmt::format("--report: {}: {} writes only .json reports", report, options.command_name));
    if (options.command != Command::kBench) {
      check_report_path(report);
      continue;
    }
    const std::filesystem::path ending = std::filesystem::path(report).extension();
    if (ending != ".json" && ending != ".svg")
      throw InputError(fmt::format("--report: {}: bench writes .json reports and .svg charts", report));
    require_writable(report, "--report");
  }
}

}  // namespace slicecheck
