#include "harness/run/worker.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>
#include <system_error>

#include "harness/run/interrupt.h"
#include "harness/run/library.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

constexpr int kTickMilliseconds = 50, kUnloadMilliseconds = 10'000;
// Allowed for loading a backend, and for the worker's own work between two calls of it.
constexpr double kOwnWorkSeconds = 120;
constexpr off_t kMostOutputBytes = 1 << 20;

// Moves a descriptor above those that a worker starts with, so that handing one over cannot overwrite another.
Descriptor lifted(int fd) {
  const Descriptor low(checked(fd, "starting a worker"));
  return Descriptor(checked(fcntl(low.get(), F_DUPFD_CLOEXEC, kWorkerBoard + 1), "starting a worker"));
}

Board* map_board(const Descriptor& file) {
  checked(ftruncate(file.get(), sizeof(Board)), "sharing memory");
  void* shared = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  checked(shared == MAP_FAILED ? -1 : 0, "sharing memory");
  return new (shared) Board;
}

// A call on a huge tensor is slow without being stuck, so each 64 MiB earns the timeout once more.
double size_factor(const Board& board) { return static_cast<double>(1 + (board.pulse.tensor_bytes >> 26U)); }

bool has_exited(pid_t pid) {
  siginfo_t info{};
  return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

std::string status_text(int status) {
  if (WIFSIGNALED(status)) return fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return fmt::format("exit({})", WEXITSTATUS(status));
}

void throw_if_failed(const Json& reply, const WorkerSpec& spec) {
  if (reply.contains("error"))
    throw std::runtime_error(spec.name + "'s worker failed: " + reply["error"].get<std::string>());
}

}  // namespace

Worker::Worker(WorkerSpec spec)
    : spec_(std::move(spec)),
      board_file_(lifted(memfd_create("board", MFD_CLOEXEC))),
      output_file_(lifted(memfd_create("output", MFD_CLOEXEC))),
      board_(map_board(board_file_), [](Board* board) { munmap(board, sizeof(Board)); }) {
  checked(fcntl(output_file_.get(), F_SETFL, O_APPEND), "starting a worker");
}

void Worker::spawn() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "starting a worker");
  channel_ = Channel(Descriptor(ends[0]));
  const Descriptor far_end = lifted(ends[1]);
  board_->pulse.beats = 0;
  board_->guard = {};

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!spec_.verbose) posix_spawn_file_actions_adddup2(&actions, output_file_.get(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, far_end.get(), kWorkerSocket);
  posix_spawn_file_actions_adddup2(&actions, board_file_.get(), kWorkerBoard);
  posix_spawnattr_t attributes;  // a process group of its own keeps the terminal's Ctrl-C from it
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::string program = "slicecheck", flag = kWorkerFlag, library = spec_.library;
  const std::array<char*, 4> arguments{program.data(), flag.data(), library.data(), nullptr};
  const int error = posix_spawn(&pid_, "/proc/self/exe", &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "starting a worker");
}

BackendInfo Worker::start() {
  stop();
  spawn();
  Json reply;
  const Ending ending = exchange({{"modes", spec_.modes}}, reply, kOwnWorkSeconds, 2);
  if (ending != Ending::kReplied) {
    stop();
    const std::string output = last_output();
    throw LoadError(ending == Ending::kDied ? fmt::format("it ended with {} while loading{}{}", status_text(status_),
                                                          output.empty() ? "" : ": ", output)
                                            : "it did not finish loading");
  }
  if (reply.contains("error")) throw LoadError(reply["error"].get<std::string>());
  const DtypeSet dtypes = reply["dtypes"].get<uint64_t>();
  unloads_ = reply["unloads"];
  return {reply["version"],
          reply["modes"],
          reply["paths"],
          reply["slice"].get<uint64_t>(),
          reply["fill"].get<uint64_t>(),
          dtypes.any() ? dtypes : ~dtypes};
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a want of memory throws here
void Worker::stop() noexcept {
  if (pid_ == 0) return;
  if (std::exchange(unloads_, false) && idle_) {
    channel_.send(R"({"unload":true})");
    channel_.receive(kUnloadMilliseconds);  // the worker answers by ending
  }
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);  // in case the backend has left its group
  TEMP_FAILURE_RETRY(waitpid(pid_, &status_, 0));
  pid_ = 0;
}

// Time is counted in ticks that this process has sat through, so suspending the machine or the job is no timeout.
Worker::Ending Worker::exchange(const Json& request, Json& reply, double timeout_seconds, int tolerated_interrupts) {
  checked(ftruncate(output_file_.get(), 0), "clearing a worker's output");
  idle_ = false;
  channel_.send(json_text(request));
  uint64_t beats = board_->pulse.beats;
  for (int quiet_ticks = 0;; ++quiet_ticks) {
    if (const std::optional<std::string> line = channel_.receive(kTickMilliseconds)) {
      reply = Json::parse(*line, nullptr, false);
      idle_ = reply.is_object();
      return idle_ ? Ending::kReplied : Ending::kDied;
    }
    if (channel_.closed() || has_exited(pid_)) return Ending::kDied;
    if (interrupt_count() > tolerated_interrupts) return Ending::kInterrupted;
    if (lseek(output_file_.get(), 0, SEEK_END) > kMostOutputBytes)
      checked(ftruncate(output_file_.get(), 0), "clearing a worker's output");
    if (const uint64_t now = board_->pulse.beats; std::exchange(beats, now) != now) quiet_ticks = 0;
    const double allowed_seconds = (beats % 2 == 1 ? timeout_seconds : kOwnWorkSeconds) * size_factor(*board_);
    if (quiet_ticks * kTickMilliseconds > 1000 * allowed_seconds) return Ending::kHung;
  }
}

std::string Worker::last_output() const {
  std::string text(400, '\0');
  const off_t size = lseek(output_file_.get(), 0, SEEK_END);
  text.resize(std::max<ssize_t>(
      pread(output_file_.get(), text.data(), text.size(), std::max<off_t>(size - std::ssize(text), 0)), 0));
  text.erase(text.find_last_not_of(" \r\n") + 1);
  return text.substr(text.rfind('\n') + 1);
}

Outcome Worker::post_mortem(Ending ending, double timeout_seconds) {
  stop();
  Outcome outcome{.verdict = Verdict::kCrash,
                  .translated = board_->pulse.translated,
                  .failed_modes = 1U << (board_->pulse.mode & 31)};
  if (ending == Ending::kHung) {
    outcome.verdict = Verdict::kTimeout;
    outcome.evidence = {{"waited", fmt::format("{:g} s for one call", timeout_seconds * size_factor(*board_))}};
  } else if (board_->guard[0] != '\0') {
    outcome.verdict = Verdict::kOutOfBounds;
    outcome.evidence = {{"touched", fmt::format("memory {:.40}", board_->guard.data())}};
  } else {
    outcome.evidence = {{"ended by", status_text(status_)}};
    if (std::string output = last_output(); !output.empty())
      outcome.evidence.emplace_back("it says", std::move(output));
  }
  return outcome;
}

Batch::Results Worker::run(const Source& source, Batch& batch, const std::function<bool()>& out_of_time) {
  for (size_t from = 0; from < batch.size;) {
    if (pid_ == 0) start();
    board_->done = from;
    Json reply;
    const Ending ending = exchange(source.request(batch, from), reply, spec_.timeout_seconds, 0);
    if (ending == Ending::kReplied) {
      throw_if_failed(reply, spec_);
      break;
    }
    const Outcome outcome = post_mortem(ending, spec_.timeout_seconds);
    from = board_->done;
    if (ending == Ending::kInterrupted) batch.size = std::min(batch.size, from);
    if (from >= batch.size) break;
    const Case c = source.at(batch, from).c;
    board_->records.at(from++) = record_of(c, reference::resolve(c.call), outcome);
    if (out_of_time()) batch.size = from;
  }
  Batch::Results results{{board_->records.begin(), board_->records.begin() + static_cast<ptrdiff_t>(batch.size)}};
  for (size_t i = 0; i < board_->reason_count; ++i) results.reasons.emplace_back(board_->reasons.at(i).data());
  return results;
}

Outcome Worker::ask(const Json& request, Json& reply, double timeout_seconds) {
  if (pid_ == 0) start();
  const Ending ending = exchange(request, reply, timeout_seconds, 2);
  if (ending != Ending::kReplied) return post_mortem(ending, timeout_seconds);
  throw_if_failed(reply, spec_);
  return {.verdict = reply["verdict"],
          .translated = reply["translated"],
          .self_reported = reply["self_reported"],
          .failed_modes = reply["failed_modes"],
          .digest = reply["digest"],
          .evidence = reply["evidence"]};
}

Outcome Worker::examine(const Case& c, double timeout_seconds) {
  Json reply;
  return ask({{"examine", case_to_json(c)}}, reply, timeout_seconds);
}

Outcome Worker::model(const Case& c, std::vector<ModelledCall>& calls) {
  Json reply;
  Outcome outcome = ask({{"model", case_to_json(c)}}, reply, spec_.timeout_seconds);
  if (!idle_) return outcome;
  for (const Json& call : reply["calls"])
    calls.push_back({call[0], call[1], {call[2], call[3], call[4], call[5], call[6], call[7]}});
  return outcome;
}

}  // namespace slicecheck
