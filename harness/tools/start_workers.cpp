#include "harness/tools/start_workers.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/worker/library.h"

namespace slicecheck {

std::deque<StartedWorker> start_workers(const Options& options, const std::vector<std::string>& default_backends) {
  const Purpose purpose = options.command == Command::kBench ? Purpose::kTiming : Purpose::kChecking;
  std::deque<StartedWorker> workers;
  std::vector<std::string> modes;
  for (const std::string& name : options.backends.empty() ? default_backends : options.backends) {
    if (std::ranges::count(workers, name, &StartedWorker::name) > 0) continue;
    try {
      const WorkerSpec spec{name, worker_command(name, options.python, purpose), options.modes, options.timeout_seconds,
                            options.verbose};
      const BackendInfo& info = workers.emplace_back(spec).info;
      modes.insert(modes.end(), info.modes.begin(), info.modes.end());
    } catch (const LoadError& error) {
      throw LoadError(fmt::format("the backend {} did not load: {}", name, error.what()));
    }
  }
  check_modes(options, modes);
  return workers;
}

}  // namespace slicecheck
