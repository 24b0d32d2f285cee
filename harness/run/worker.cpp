#include "harness/run/worker.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>

#include "harness/run/interrupt.h"
#include "harness/run/library.h"
#include "harness/run/protocol.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

constexpr int kTickMilliseconds = 25, kUnloadMilliseconds = 10'000;
// Allowed for loading a backend, and for the worker's own work between two calls of it.
constexpr double kOwnWorkSeconds = 120;
constexpr double kLeastPatienceSeconds = 0.25;
constexpr double kWithPatience = 0;  // as a timeout: whatever patience_seconds() is at the time
constexpr off_t kMostOutputBytes = 1 << 20;

Board* map_board(const Descriptor& file) {
  checked(ftruncate(file.get(), sizeof(Board)), "sharing memory");
  void* shared = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  checked(shared == MAP_FAILED ? -1 : 0, "sharing memory");
  return new (shared) Board;
}

// A call on a huge tensor is slow without being stuck, so each 64 MiB earns the timeout once more.
double size_factor(const Board& board) { return static_cast<double>(1 + (board.pulse.tensor_bytes >> 26U)); }

std::string status_text(int status) {
  if (WIFSIGNALED(status)) return fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return fmt::format("exit({})", WEXITSTATUS(status));
}

void throw_if_failed(const Json& reply, const WorkerSpec& spec) {
  if (reply.contains("error"))
    throw std::runtime_error(spec.name + "'s worker failed: " + reply["error"].get<std::string>());
}

// A timed run ends within 10 s of its time, unless the user has allowed a call more than that.
bool is_too_late(const WorkerSpec& spec) { return overtime_seconds() > std::max(9.0, spec.timeout_seconds - 1); }

}  // namespace

Worker::Worker(WorkerSpec spec)
    : spec_(std::move(spec)),
      board_file_(lifted(memfd_create("board", MFD_CLOEXEC))),
      output_file_(lifted(memfd_create("output", MFD_CLOEXEC))),
      board_(map_board(board_file_), [](Board* board) { munmap(board, sizeof(Board)); }),
      nursery_(spec_.command, board_file_.get(), spec_.verbose ? -1 : output_file_.get()) {
  checked(fcntl(output_file_.get(), F_SETFL, O_APPEND), "starting a worker");
}

BackendInfo Worker::start() {
  stop();
  board_->pulse.beats = 0;
  board_->guard = {};
  channel_ = nursery_.start_worker();
  Json reply;
  const Ending ending = nursery_.has_worker()
                            ? exchange({{"modes", spec_.modes}}, reply, kOwnWorkSeconds, [] { return false; })
                            : Ending::kDied;
  if (ending != Ending::kReplied) {
    stop();
    const std::string output = last_output();
    throw LoadError(ending == Ending::kDied ? fmt::format("it ended with {} while loading{}{}", status_text(status_),
                                                          output.empty() ? "" : ": ", output)
                                            : "it did not finish loading");
  }
  if (reply.contains("error")) throw LoadError(reply["error"].get<std::string>());
  unloads_ = reply["unloads"];
  return {reply["version"], reply["modes"], reply["paths"], capabilities_from(reply["capabilities"]),
          reply["writes_reproducers"]};
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a want of memory throws here
void Worker::stop() noexcept {
  if (std::exchange(unloads_, false) && idle_) {
    nursery_.signal_worker(SIGCONT);
    channel_.send(R"({"unload":true})");
    channel_.receive(kUnloadMilliseconds);  // the worker answers by ending
  }
  status_ = nursery_.stop_worker();
}

// Time is counted in ticks that this process has sat through, so suspending the machine or the job is no timeout.
Worker::Ending Worker::exchange(const Json& request, Json& reply, double timeout_seconds,
                                const std::function<bool()>& abandon) {
  checked(ftruncate(output_file_.get(), 0), "clearing a worker's output");
  idle_ = false;
  channel_.send(json_text(request));
  uint64_t beats = board_->pulse.beats;
  for (double quiet_seconds = 0;; quiet_seconds += kTickMilliseconds / 1000.0) {
    const std::optional<std::string> line = channel_.receive(kTickMilliseconds);
    if (const uint64_t now = board_->pulse.beats; now != beats) {
      if (now > 1) spec_.pace->note(beats % 2 == 1 ? quiet_seconds : 0);
      beats = now;
      quiet_seconds = 0;
    }
    if (line) {
      reply = Json::parse(*line, nullptr, false);
      idle_ = reply.is_object();
      return idle_ ? Ending::kReplied : Ending::kDied;
    }
    if (channel_.closed() || nursery_.worker_has_ended()) return Ending::kDied;
    if (abandon()) return Ending::kAbandoned;
    if (lseek(output_file_.get(), 0, SEEK_END) > kMostOutputBytes)
      checked(ftruncate(output_file_.get(), 0), "clearing a worker's output");
    allowed_seconds_ = beats % 2 == 0 ? kOwnWorkSeconds : timeout_seconds > 0 ? timeout_seconds : patience_seconds();
    if (quiet_seconds > allowed_seconds_ * size_factor(*board_)) return Ending::kHung;
  }
}

// The very first call gets the whole timeout, since it may be the one that compiles or opens a device.
double Worker::patience_seconds() const {
  const double slowest_seconds = spec_.pace->slowest_seconds;
  if (slowest_seconds < 0 || !spec_.pace->impatient) return spec_.timeout_seconds;
  return std::min(std::max(kLeastPatienceSeconds, 10 * slowest_seconds), spec_.timeout_seconds);
}

std::string Worker::last_output() const {
  std::string text(400, '\0');
  const off_t size = lseek(output_file_.get(), 0, SEEK_END);
  text.resize(std::max<ssize_t>(
      pread(output_file_.get(), text.data(), text.size(), std::max<off_t>(size - std::ssize(text), 0)), 0));
  text.erase(text.find_last_not_of(" \r\n") + 1);
  return text.substr(text.rfind('\n') + 1);
}

Outcome Worker::post_mortem(Ending ending) {
  stop();
  if (ending == Ending::kAbandoned) return {.verdict = Verdict::kUnsupported, .reason = kAbandonedReason};
  Outcome outcome{.verdict = Verdict::kCrash,
                  .side = board_->pulse.side,
                  .translated = board_->pulse.translated,
                  .worker_died = true,
                  .mode = static_cast<uint8_t>(board_->pulse.mode & 31),
                  .failed_modes = 1U << (board_->pulse.mode & 31)};
  if (ending == Ending::kHung) {
    outcome.verdict = Verdict::kTimeout;
    outcome.evidence = {{"waited", fmt::format("{:g} s for one call", allowed_seconds_ * size_factor(*board_))}};
  } else if (board_->guard[0] != '\0') {
    outcome.verdict = Verdict::kOutOfBounds;
    outcome.evidence = {{"touched", fmt::format("memory {:.40}", board_->guard.data())}};
  } else {
    outcome.symptom = kFirstSignalSymptom + (WIFSIGNALED(status_) ? WTERMSIG(status_) : 0);
    outcome.evidence = {{"ended by", status_text(status_)}};
    if (std::string output = last_output(); !output.empty())
      outcome.evidence.emplace_back("it says", std::move(output));
  }
  return outcome;
}

Batch::Results Worker::run(const Source& source, Batch& batch, const std::function<bool()>& out_of_time) {
  const auto abandon = [&] {
    if (overtime_seconds() > 1) board_->wind_up = true;
    return interrupt_count() > 0 || is_too_late(spec_);
  };
  if (batch.needs_fresh_worker()) stop();
  for (size_t from = 0; from < batch.size;) {
    if (!nursery_.has_worker()) start();
    board_->done = from;
    Json reply;
    const Ending ending = exchange(source.request(batch, from), reply, kWithPatience, abandon);
    if (ending == Ending::kReplied) {
      throw_if_failed(reply, spec_);
      batch.size = board_->done;
      break;
    }

    if (ending == Ending::kHung) spec_.pace->note(0);
    const Outcome outcome = post_mortem(ending);
    from = board_->done;
    if (ending == Ending::kAbandoned) batch.size = std::min(batch.size, from);
    if (from >= batch.size) break;
    const Case c = source.at(batch, from).c;
    Record& record = board_->records.at(from++) = record_of(c, reference::resolve(c.call), outcome);
    record.cut_short = ending == Ending::kHung && allowed_seconds_ < spec_.timeout_seconds;
    if (out_of_time()) batch.size = from;
  }
  if (batch.needs_fresh_worker()) stop();
  Batch::Results results{{board_->records.begin(), board_->records.begin() + static_cast<ptrdiff_t>(batch.size)}};
  for (size_t i = 0; i < board_->reason_count; ++i) results.reasons.emplace_back(board_->reasons.at(i).data());
  return results;
}

Outcome Worker::ask(const Json& request, Json& reply, double timeout_seconds) {
  if (!nursery_.has_worker()) start();
  const Ending ending =
      exchange(request, reply, timeout_seconds, [&] { return interrupt_count() > 1 || is_too_late(spec_); });
  if (ending != Ending::kReplied) return post_mortem(ending);
  throw_if_failed(reply, spec_);
  return outcome_from(reply);
}

Outcome Worker::examine(const Case& c, double timeout_seconds, uint32_t modes) {
  if (!c.earlier.empty()) stop();
  Json reply;
  return ask({{"examine", case_to_json(c)}, {"modes", modes}}, reply, timeout_seconds);
}

Outcome Worker::glance(const Case& c, Side side, double timeout_seconds, uint32_t modes) {
  Json reply;
  return ask({{"glance", case_to_json(c)}, {"side", side}, {"modes", modes}}, reply, timeout_seconds);
}

Worker::Script Worker::script(const Case& c, const Outcome& outcome) {
  if (!nursery_.has_worker()) start();
  const Json request{{"script", case_to_json(c)},
                     {"mode", outcome.mode},
                     {"coat", outcome.coat},
                     {"verdict", name(outcome.verdict)},
                     {"timeout", spec_.timeout_seconds}};
  Json reply;
  if (exchange(request, reply, spec_.timeout_seconds, [] { return interrupt_count() > 1; }) != Ending::kReplied) {
    stop();
    return {.why_not = "the worker ended while writing it"};
  }
  throw_if_failed(reply, spec_);
  return {reply.value("text", ""), reply.value("why_not", "")};
}

Outcome Worker::model(const Case& c, std::vector<ModelledCall>& calls) {
  Json reply;
  Outcome outcome = ask({{"model", case_to_json(c)}}, reply, spec_.timeout_seconds);
  if (!idle_) return outcome;
  for (const Json& call : reply["calls"])
    calls.push_back({call[0], call[1], {call[2], call[3], call[4], call[5], call[6], call[7]}});
  return outcome;
}

Outcome Worker::ask_and_hold(const Json& request, Json& reply) {
  nursery_.signal_worker(SIGCONT);
  Outcome outcome = ask(request, reply, spec_.timeout_seconds);
  nursery_.signal_worker(SIGSTOP);
  return outcome;
}

Worker::Entry Worker::enter(const Case& c, const std::string& stage_path, int threads) {
  Json reply;
  Outcome outcome = ask_and_hold({{"enter", case_to_json(c)}, {"stage", stage_path}, {"threads", threads}}, reply);
  if (!idle_) return {std::move(outcome)};
  return {std::move(outcome), reply["why"], reply.value("modes", std::vector<int>{})};
}

Outcome Worker::take_turn(int mode, std::vector<double>& samples) {
  Json reply;
  Outcome outcome = ask_and_hold({{"turn", mode}}, reply);
  if (idle_) samples.insert(samples.end(), reply["samples"].begin(), reply["samples"].end());
  return outcome;
}

}  // namespace slicecheck
