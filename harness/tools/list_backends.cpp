#include <fmt/format.h>

#include <algorithm>

#include "harness/report/text_report.h"
#include "harness/tools/commands.h"
#include "harness/worker/library.h"
#include "harness/worker/runtimes.h"

namespace slicecheck {
namespace {

std::string dialects_text(const Capabilities& backend, Op op) {
  const DialectSet& dialects = backend.native(op);
  if (backend.targets(op).none()) return "none";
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
      const BackendInfo info = Worker({name, worker_command(name, "")}).start();
      rows.back().insert(rows.back().end(), {info.version, dialects_text(info.capabilities, Op::kSlice),
                                             dialects_text(info.capabilities, Op::kFill),
                                             std::to_string(info.capabilities.dtypes.count())});
    } catch (const LoadError& error) {
      rows.back().emplace_back("missing");
      failures += fmt::format("{} did not load: {}\n", name, error.what());
    }
  }
  // These are not started, since an import may take seconds.
  std::vector<std::vector<std::string>> runtimes{{"runtime", "pinned version", "installed"}};
  for (const Runtime& runtime : pinned_runtimes())
    runtimes.push_back({runtime.name, runtime.version(), runtime.is_installed() ? "yes" : "no"});
  fmt::print(
      "{}\n{}\n{}A runtime: slicecheck install NAME, then --backend NAME\nYour own kernel: --backend plugin:FILE.so or "
      "py:FILE.py\n",
      table_text(rows, rows.front().size()), table_text(runtimes, runtimes.front().size()), failures);
  return kExitConform;
}

}  // namespace slicecheck
