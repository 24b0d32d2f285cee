// replay --in-process.
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "harness/casefile/reader.h"
#include "harness/tools/commands.h"
#include "harness/worker/in_process.h"

namespace slicecheck {

int replay_cases(const Options& options) {
  if (!options.in_process) return run_campaign(options);
  if (options.backends.size() != 1) throw InputError("--in-process needs exactly one --backend");
  std::vector<Case> cases;
  for (CaseReader reader(options.paths); std::optional<FiledCase> filed = reader.next();) {
    if (options.scope.holds(filed->c.call)) cases.push_back(std::move(filed->c));
  }
  if (cases.empty()) throw InputError(fmt::format("no case to run in {}", fmt::join(options.paths, ", ")));
  // The cases have used up standard input, and a debugger needs one.
  if (const Descriptor terminal(std::ranges::count(options.paths, "-") > 0 ? open("/dev/tty", O_RDONLY) : -1);
      terminal.get() >= 0)
    dup2(terminal.get(), STDIN_FILENO);
  become_backend(worker_command(options.backends.front(), options.python), cases, options.modes);
}

}  // namespace slicecheck
