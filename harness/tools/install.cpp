#include <fmt/format.h>

#include "harness/base/names.h"
#include "harness/base/posix.h"
#include "harness/tools/commands.h"
#include "harness/worker/library.h"
#include "harness/worker/runtimes.h"

namespace slicecheck {

int install_runtimes(const Options& options) {
  std::vector<Runtime> runtimes;
  for (const std::string& name : options.backends) {
    const size_t at = std::min(name.find('@'), name.size());
    const std::string own(kRuntimes.at(look_up(name.substr(0, at), kRuntimes, "runtime")));
    if (std::optional<Runtime> runtime = find_runtime(own + name.substr(at))) runtimes.push_back(*std::move(runtime));
  }
  for (const Runtime& runtime : runtimes) {
    if (!runtime.is_installed() &&
        !succeeds({"bash", own_file("python/runtimes/install.sh"), runtime.requirements, runtime.environment()}))
      return kExitUsage;  // the script has said why
    fmt::print("{} {}: {}\n", runtime.name, runtime.version(), runtime.python().string());
    std::fflush(stdout);
  }
  return kExitConform;
}

}  // namespace slicecheck
