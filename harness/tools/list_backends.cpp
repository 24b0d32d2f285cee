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
  return dialects.none() ? "translated only" : names_text(dialects_in(dialects), ",");
}

}  // namespace

int list_backends(const Options& /*options*/) {
  std::vector<std::vector<std::string>> rows{{"backend", "default", "version"}};
  for (const Op op : all_ops()) rows[0].push_back(fmt::format("{} dialects", name(op)));
  rows[0].emplace_back("dtypes");
  std::string failures;
  for (const std::string_view known : kBuiltInBackends) {
    const std::string name(known);
    rows.push_back({name, std::ranges::count(kDefaultBackends, known) > 0 ? "yes" : "no"});
    try {
      const BackendInfo info = Worker({name, worker_command(name, "")}).start();
      rows.back().push_back(info.version);
      for (const Op op : all_ops()) rows.back().push_back(dialects_text(info.capabilities, op));
      rows.back().push_back(std::to_string(info.capabilities.dtypes.count()));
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
      "{}\n{}\n{}A runtime: slicecheck install NAME, then --backend NAME\nYour own kernel: --backend plugin:FILE.so, "
      "py:FILE.py or ascend-op:DIR\n",
      table_text(rows, rows.front().size()), table_text(runtimes, runtimes.front().size()), failures);
  return kExitConform;
}

}  // namespace slicecheck
