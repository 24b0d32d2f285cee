#include "harness/worker/fault_watch.h"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "harness/worker/native_stack.h"

namespace slicecheck {
namespace {

constexpr unsigned kStackSeconds = 5;

SharedResults* g_watched = nullptr;
const Judge* g_judge = nullptr;
std::function<std::string()> g_own_stack;
bool g_wants_stack = false;

void leave_stack(const std::string& lines) { lines.copy(g_watched->stack.data(), kMaxStackBytes); }

void leave_guard(const void* address) {
  if (const char* guard = g_judge->guard_at(address)) std::memcpy(g_watched->guard.data(), guard, std::strlen(guard) + 1);
}

// The handler is one-shot: the signal is raised again with its default action, and ends the worker.
void on_fault(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGSEGV) leave_guard(info->si_addr);
  if (g_wants_stack) {
    // Reading a stack is not safe in a damaged process, so a copy does it, and its failure changes no verdict. fork()
    // would wait for the allocator's locks.
    g_watched->heartbeat.beats += g_watched->heartbeat.beats % 2;
    const auto copy = static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
    if (copy == 0) {
      g_wants_stack = false;
      alarm(kStackSeconds);
      const std::string native = native_stack();
      leave_stack(native);
      if (g_own_stack) leave_stack(native + g_own_stack());
      _exit(0);
    }
    if (copy > 0) TEMP_FAILURE_RETRY(waitpid(copy, nullptr, 0));
  }
  raise(signal);
}

void catch_fault(int signal, struct sigaction* before) {
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  sigaction(signal, &action, before);
}

}  // namespace

void watch_guards(const Judge& judge, SharedResults& shared_results, std::function<std::string()> own_stack) {
  g_judge = &judge;
  g_watched = &shared_results;
  g_own_stack = std::move(own_stack);
  catch_fault(SIGSEGV, nullptr);
}

StackWatch::StackWatch() {
  g_wants_stack = true;
  for (size_t i = 0; g_watched != nullptr && i < kSignals.size(); ++i) catch_fault(kSignals[i], &before_[i]);
}

StackWatch::~StackWatch() {
  g_wants_stack = false;
  for (size_t i = 0; g_watched != nullptr && i < kSignals.size(); ++i) sigaction(kSignals[i], &before_[i], nullptr);
}

bool StackWatch::is_on() { return g_wants_stack; }

}  // namespace slicecheck

// The sanitizers' runtimes call these, if the program exports them.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void __sanitizer_on_print(const char* text) {
  using namespace slicecheck;
  if (g_watched == nullptr) return;
  size_t at = 0;
  while (at < kMaxReportBytes && g_watched->report[at] != '\0') ++at;
  while (at < kMaxReportBytes && *text != '\0') g_watched->report[at++] = *text++;
}

void __asan_on_error() {
  using namespace slicecheck;
  const auto address_of_error = reinterpret_cast<void* (*)()>(dlsym(RTLD_DEFAULT, "__asan_get_report_address"));
  if (g_watched != nullptr && address_of_error != nullptr) leave_guard(address_of_error());
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
