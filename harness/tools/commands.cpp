#include "harness/tools/commands.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/base/files.h"
#include "harness/base/json_file.h"

namespace slicecheck {

void check_report_paths(const Options& options, const std::vector<std::string>& inputs,
                        const std::vector<std::string>& endings) {
  for (const std::string& report : options.reports) {
    require_apart(report, inputs, "--report");
    if (std::ranges::count(endings, ending_of(report)) == 0)
      throw InputError(fmt::format("--report: {}: the ending picks the form, and {} writes only {}", report,
                                   options.command_name, fmt::join(endings, ", ")));
    require_writable(report, "--report");
  }
}

std::deque<StartedWorker> start_workers(const Options& options, const std::vector<std::string>& default_backends,
                                        Purpose purpose) {
  std::deque<StartedWorker> workers;
  std::vector<std::string> modes;
  for (const std::string& name : options.backends.empty() ? default_backends : options.backends) {
    if (std::ranges::count(workers, name, &StartedWorker::name) > 0) continue;
    try {
      const WorkerSpec spec{name,
                            worker_command(name, options.python, purpose),
                            options.modes,
                            options.timeout_seconds,
                            options.verbose,
                            options.memory_gib};
      std::ranges::copy(workers.emplace_back(spec).info.modes, std::back_inserter(modes));
    } catch (const LoadError& error) {
      throw LoadError(fmt::format("the backend {} did not load: {}", name, error.what()));
    }
  }
  check_modes(options, modes);
  return workers;
}

}  // namespace slicecheck
