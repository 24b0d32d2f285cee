#include "harness/report/write_report.h"

#include <fmt/format.h>

#include "harness/cases/input_error.h"
#include "harness/report/files.h"
#include "harness/report/json_report.h"

namespace slicecheck {

void check_report_path(const std::filesystem::path& file) {
  if (file.extension() != ".json")
    throw InputError(fmt::format("--report: {}: this version writes only .json reports", file.string()));
  require_writable(file, "--report");
}

void write_report(const std::filesystem::path& file, const Results& results) {
  write_whole(file, json_report(results));
}

}  // namespace slicecheck
