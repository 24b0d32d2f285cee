#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "harness/cases/input_error.h"
#include "harness/cases/names.h"
#include "harness/cli/commands.h"
#include "harness/run/library.h"
#include "harness/run/runtimes.h"

namespace slicecheck {
namespace {

// The script says for itself why it has failed.
bool run_installer(const Runtime& runtime) {
  std::array<std::string, 4> words{"bash", own_file("python/runtimes/install.sh"), runtime.requirements,
                                   runtime.environment()};
  std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
  pid_t child = 0;
  if (posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0)
    throw InputError("install needs bash");
  int status = 0;
  return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}

}  // namespace

int install_runtimes(const Options& options) {
  std::vector<Runtime> runtimes;
  for (const std::string& name : options.backends) {
    const size_t at = std::min(name.find('@'), name.size());
    const std::string own(kRuntimes.at(look_up(name.substr(0, at), kRuntimes, "runtime")));
    if (std::optional<Runtime> runtime = find_runtime(own + name.substr(at))) runtimes.push_back(*std::move(runtime));
  }
  for (const Runtime& runtime : runtimes) {
    if (!runtime.is_installed() && !run_installer(runtime)) return kExitUsage;
    fmt::print("{} {}: {}\n", runtime.name, runtime.version(), runtime.python().string());
    std::fflush(stdout);
  }
  return kExitConform;
}

}  // namespace slicecheck
