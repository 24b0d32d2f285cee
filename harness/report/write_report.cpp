#include "harness/report/write_report.h"

#include <fmt/format.h>

#include <array>

#include "harness/base/files.h"
#include "harness/base/input_error.h"
#include "harness/base/json_file.h"
#include "harness/report/html_report.h"
#include "harness/report/json_report.h"
#include "harness/report/junit_report.h"
#include "harness/report/markdown_report.h"

namespace slicecheck {
namespace {

struct Form {
  std::string_view ending;
  std::string (*text)(const Results&);
};

constexpr std::array kForms{Form{".json", json_report}, Form{".xml", junit_report}, Form{".html", html_report},
                            Form{".md", markdown_report}};

const Form& form_of(const std::filesystem::path& file) {
  for (const Form& form : kForms) {
    if (form.ending == ending_of(file)) return form;
  }
  throw InputError(
      fmt::format("--report: {}: the ending picks the form, and must be .json, .xml, .html or .md", file.string()));
}

}  // namespace

void check_report_path(const std::filesystem::path& file) {
  form_of(file);
  require_writable(file, "--report");
}

void write_report(const std::filesystem::path& file, const Results& results) {
  write_whole(file, form_of(file).text(results));
}

}  // namespace slicecheck
