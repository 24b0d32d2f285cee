#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/commands.h"
#include "harness/report/text_report.h"
#include "harness/run/library.h"

namespace slicecheck {
namespace {

std::string dialects_text(const DialectSet& dialects) {
  if (dialects.all()) return "all";
  std::string text;
  for (size_t i = 0; i < dialects.size(); ++i) {
    if (dialects[i]) text += fmt::format("{}{}", text.empty() ? "" : ",", reference::kDialectNames[i]);
  }
  return text.empty() ? "translated only" : text;
}

}  // namespace

int list_backends() {
  std::vector<std::vector<std::string>> rows{
      {"backend", "default", "version", "slice dialects", "fill dialects", "dtypes"}};
  std::string failures;
  for (const std::string_view known : kBuiltInBackends) {
    const std::string name(known);
    rows.push_back({name, std::ranges::count(kDefaultBackends, known) > 0 ? "yes" : "no"});
    try {
      const BackendInfo info = Worker({name, library_of(name)}).start();
      rows.back().insert(rows.back().end(), {info.version, dialects_text(info.slice_dialects),
                                             dialects_text(info.fill_dialects), std::to_string(info.dtypes.count())});
    } catch (const LoadError& error) {
      rows.back().emplace_back("missing");
      failures += fmt::format("{} did not load: {}\n", name, error.what());
    }
  }
  fmt::print("{}\n{}Your own kernel: --backend plugin:FILE.so\n", table_text(rows, rows.front().size()), failures);
  return kExitConform;
}

}  // namespace slicecheck
