#include "harness/worker/in_process.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <ranges>

#include "harness/base/posix.h"
#include "harness/base/text.h"
#include "harness/execute/judge.h"
#include "harness/worker/fault_watch.h"
#include "harness/worker/library.h"

namespace slicecheck {
namespace {

std::string path_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

void print_outcome(const std::string& mode, const Outcome& outcome) {
  const auto print = [](std::string_view caption, std::string_view text) {
    for (const auto line : std::views::split(text, '\n'))
      fmt::print("  {:<9} {}\n", std::exchange(caption, ""), printable({line.begin(), line.end()}));
  };
  print("verdict", fmt::format("{}{}{}", name(outcome.verdict), mode.empty() ? "" : " in the mode ", mode));
  if (!outcome.reason.empty()) print("it says", outcome.reason);
  if (outcome.wrong.count > 0)
    print("wrong", fmt::format("{} elements, first number {}", outcome.wrong.count, outcome.wrong.runs.front().first));
  for (const auto& [caption, text] : outcome.evidence) print(caption, text);
  std::fflush(stdout);
}

}  // namespace

void become_backend(std::vector<std::string> command, const std::vector<Case>& cases,
                    const std::vector<std::string>& modes) {
  const int file = checked(memfd_create("cases", 0), "handing over the cases");
  std::ofstream(path_of(file)) << json_text({{"cases", cases}, {"modes", modes}});
  setenv(kInProcessVariable, std::to_string(file).c_str(), 1);
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  execvp(arguments[0], arguments.data());
  throw LoadError(fmt::format("cannot run {}: {}", command.front(), std::strerror(errno)));
}

int run_in_process(int descriptor, const Load& load) try {
  const Json request = Json::parse(std::ifstream(path_of(descriptor)));
  Extras extras;
  const slicecheck_backend backend = load(extras);
  unsetenv(kInProcessVariable);
  const std::vector<std::string> modes = names_in(backend.modes);
  for (const std::string mode : request["modes"]) {
    if (std::ranges::count(modes, mode) > 0) continue;
    warn(fmt::format("--mode: the backend has no mode {:?}", mode));
    return 2;
  }
  Heartbeat heartbeat;
  Judge judge(backend, heartbeat, request["modes"]);
  const StackWatch for_tracebacks;
  bool failed = false, passed = false, unjudged = false;
  for (const Case c : request["cases"]) {
    for (const Case& earlier : c.earlier) judge.check(earlier, reference::resolve(earlier.call), GuardSide::kBack);
    fmt::print("{}\n", printable(describe(c)));
    std::fflush(stdout);
    for (const int mode : judge.modes()) {
      const Outcome outcome = judge.check(c, reference::resolve(c.call), GuardSide::kBack, 1U << mode);
      print_outcome(modes.empty() ? "" : modes[mode], outcome);
      failed |= is_finding(outcome.verdict);
      passed |= outcome.verdict == Verdict::kPass;
      unjudged |= outcome.verdict == Verdict::kNotJudged;
    }
  }
  if (backend.unload != nullptr) backend.unload();
  return failed ? 1 : passed && !unjudged ? 0 : 3;
} catch (const std::exception& error) {
  warn(fmt::format("the backend did not load: {}", error.what()));
  return 3;
}

}  // namespace slicecheck
