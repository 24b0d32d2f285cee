#include "harness/worker/worker.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "harness/base/text.h"
#include "harness/worker/interrupt.h"
#include "harness/worker/library.h"
#include "harness/worker/protocol.h"
#include "harness/worker/sanitizers.h"

namespace slicecheck {
namespace {

constexpr int kTickMilliseconds = 10, kUnloadMilliseconds = 10'000;
// Allowed for loading a backend, and for the worker's own work between two calls of it.
constexpr double kOwnWorkSeconds = 120;
// A call that takes more for a sparse input is making a dense one.
constexpr double kSparseGib = 0.25;
constexpr int64_t kCopiesOfTensor = 8, kFillingBytes = 1 << 20;
constexpr off_t kMostOutputBytes = 1 << 20;

SharedResults* map_shared_results(const Descriptor& file) {
  checked(ftruncate(file.get(), sizeof(SharedResults)), "sharing memory");
  void* shared = mmap(nullptr, sizeof(SharedResults), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  checked(shared == MAP_FAILED ? -1 : 0, "sharing memory");
  return new (shared) SharedResults;
}

// A call on a huge tensor is slow without being stuck, so each 64 MiB earns the timeout once more.
double size_factor(const SharedResults& shared_results) {
  return static_cast<double>(1 + (shared_results.heartbeat.tensor_bytes >> 26U));
}

std::string status_text(int status) {
  if (WIFSIGNALED(status)) return fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return fmt::format("exit({})", WEXITSTATUS(status));
}

}  // namespace

Worker::Worker(WorkerSpec spec)
    : spec_(std::move(spec)),
      shared_results_file_(lifted(memfd_create("results", MFD_CLOEXEC))),
      output_file_(lifted(memfd_create("output", MFD_CLOEXEC))),
      shared_results_(map_shared_results(shared_results_file_),
                      [](SharedResults* shared_results) { munmap(shared_results, sizeof(SharedResults)); }),
      fork_server_(spec_.command, shared_results_file_.get(), spec_.verbose ? -1 : output_file_.get()) {
  checked(fcntl(output_file_.get(), F_SETFL, O_APPEND), "starting a worker");
}

BackendInfo Worker::start() {
  stop();
  return start_process();
}

void Worker::start_early() {
  early_ = std::async(std::launch::async, [this] {
    try {
      start_process();
    } catch (const LoadError&) {
      stop_process();
    }
  });
}

BackendInfo Worker::start_process() {
  const Clock::time_point began = Clock::now();
  shared_results_->heartbeat.beats = 0;
  shared_results_->heartbeat.in_batch = false;
  shared_results_->heartbeat.wants_dense = false;
  shared_results_->report = {};
  shared_results_->stack = {};
  shared_results_->guard = {};
  channel_ = fork_server_.start_worker();
  const Clock::time_point forked = Clock::now();
  Json reply;
  const Ending ending =
      fork_server_.has_worker()
          ? exchange({{"modes", spec_.modes}, {"exits", spec_.name.starts_with("plugin:")}}, reply, kOwnWorkSeconds)
          : Ending::kDied;
  if (ending != Ending::kReplied) {
    stop_process();
    const std::string output = last_output();
    throw LoadError(ending == Ending::kDied ? fmt::format("it ended with {} while loading{}{}", status_text(status_),
                                                          output.empty() ? "" : ": ", output)
                                            : "it did not finish loading");
  }
  unloads_ = reply["unloads"];
  BackendInfo info = reply;
  info.version = printable(info.version);
  compiles_ = info.compiles;
  const auto since = [](Clock::time_point then) { return std::chrono::duration<double>(Clock::now() - then).count(); };
  if (double unknown = -1; spec_.health->load_seconds.compare_exchange_strong(unknown, since(began)))
    spec_.health->reload_seconds = since(forked);
  return info;
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a want of memory throws here
void Worker::stop() noexcept {
  if (early_.valid()) std::exchange(early_, {}).wait();
  stop_process();
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a want of memory throws here
void Worker::stop_process() noexcept {
  if (std::exchange(unloads_, false) && idle_) {
    fork_server_.signal_worker(SIGCONT);
    channel_.send(R"({"unload":true})");
    channel_.receive(kUnloadMilliseconds);  // the worker answers by ending
  }
  status_ = fork_server_.stop_worker();
  SharedTrace& trace = shared_results_->trace;
  spec_.health->reach(std::span(trace.blocks).first(std::min<size_t>(trace.block_count.exchange(0), trace.blocks.size())));
}

void Worker::ensure_started() {
  if (early_.valid()) early_.get();
  if (!fork_server_.has_worker()) start();
}

int64_t Worker::resident_bytes() const {
  int64_t all_pages = 0, resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", fork_server_.worker())) >> all_pages >> resident_pages;
  return resident_pages * getpagesize();
}

void Worker::send(const Json& request) {
  checked(ftruncate(output_file_.get(), 0), "clearing a worker's output");
  idle_ = false;
  beats_ = shared_results_->heartbeat.beats;
  quiet_seconds_ = 0;
  first_bytes_ = 0;
  shared_results_->heartbeat.only_dense = spec_.health->needs_dense.load();
  channel_.send(json_text(request));
}

// Time is counted in ticks that this process has sat through, so suspending the machine or the job is no timeout.
Worker::Ending Worker::wait(Json& reply, double timeout_seconds, const std::function<bool(double)>& give_up) {
  for (bool is_large = false;; quiet_seconds_ += kTickMilliseconds / 1000.0) {
    const std::optional<std::string> line = channel_.receive(kTickMilliseconds);
    if (const uint64_t now = shared_results_->heartbeat.beats; now != beats_) {
      if (now > 1) spec_.health->note(beats_ % 2 == 1 && !is_large ? quiet_seconds_ : 0);
      beats_ = now;
      quiet_seconds_ = 0;
      first_bytes_ = 0;
    }
    is_large = std::cmp_greater(shared_results_->heartbeat.tensor_bytes.load(), kMaxSmallBytes);  // it sets no pace
    if (line) {
      reply = Json::parse(*line, nullptr, false);
      if (reply.contains("error")) {
        stop_process();
        throw LoadError(reply["error"].get<std::string>());
      }
      idle_ = reply.is_object();
      return idle_ ? Ending::kReplied : Ending::kDied;
    }
    if (channel_.closed() || fork_server_.worker_has_ended()) return Ending::kDied;
    if (lseek(output_file_.get(), 0, SEEK_END) > kMostOutputBytes)
      checked(ftruncate(output_file_.get(), 0), "clearing a worker's output");
    const bool in_call = beats_ % 2 == 1;
    const bool backend_runs = in_call || shared_results_->heartbeat.in_batch;
    if (backend_runs && quiet_seconds_ > 0) {
      const int64_t bytes = resident_bytes();
      if (first_bytes_ == 0) first_bytes_ = most_bytes_ = bytes;
      const auto own_bytes = static_cast<double>(kCopiesOfTensor * shared_results_->heartbeat.tensor_bytes);
      const double most_gib = shared_results_->heartbeat.is_sparse ? std::min(spec_.memory_gib, kSparseGib) : spec_.memory_gib;
      if (static_cast<double>(bytes - first_bytes_) > most_gib * 0x1p30 + own_bytes) return Ending::kTooLarge;
      // A call that is filling memory is not stuck, and the cap will end it.
      if (bytes >= most_bytes_ + kFillingBytes) quiet_seconds_ -= kTickMilliseconds / 1000.0;
      most_bytes_ = std::max(most_bytes_, bytes);
    }
    allowed_seconds_ = (backend_runs ? timeout_seconds : kOwnWorkSeconds) * size_factor(*shared_results_);
    if (quiet_seconds_ > allowed_seconds_) return Ending::kHung;
    if (give_up(in_call ? quiet_seconds_ : 0)) return Ending::kGivenUp;
  }
}

Worker::Ending Worker::exchange(const Json& request, Json& reply, double timeout_seconds) {
  send(request);
  return wait(reply, timeout_seconds, [](double /*seconds*/) { return interrupt_count() > 1; });
}

// A signal to all of a job's processes may reach a worker just before it reaches this one.
bool Worker::was_ended_from_outside() const {
  const int signal = WIFSIGNALED(status_) ? WTERMSIG(status_) : WEXITSTATUS(status_) - 128;
  if (signal != SIGTERM && signal != SIGINT && signal != SIGHUP) return false;
  for (int tick = 0; tick < 100 && interrupt_count() == 0 && !spec_.health->has_crashed; ++tick)
    std::this_thread::sleep_for(std::chrono::milliseconds(kTickMilliseconds));
  return interrupt_count() > 0;
}

std::string Worker::last_output() const {
  std::string text(400, '\0');
  const off_t size = lseek(output_file_.get(), 0, SEEK_END);
  text.resize(std::max<ssize_t>(
      pread(output_file_.get(), text.data(), text.size(), std::max<off_t>(size - std::ssize(text), 0)), 0));
  text.erase(text.find_last_not_of(" \r\n") + 1);
  return text.substr(text.rfind('\n') + 1);
}

bool Worker::has_given_up_sparse(Ending ending) {
  const Heartbeat& heartbeat = shared_results_->heartbeat;
  if (ending == Ending::kReplied || heartbeat.only_dense ||
      !(heartbeat.wants_dense || (heartbeat.is_sparse && ending == Ending::kTooLarge)))
    return false;
  stop();
  return spec_.health->needs_dense = true;
}

Outcome Worker::post_mortem(Ending ending) {
  stop();
  if (ending == Ending::kGivenUp || (ending == Ending::kDied && was_ended_from_outside()))
    return {.verdict = Verdict::kNotJudged, .reason = kAbandonedReason};
  Outcome outcome{.verdict = Verdict::kCrash,
                  .side = shared_results_->heartbeat.side,
                  .translated = shared_results_->heartbeat.translated,
                  .worker_died = true,
                  .mode = static_cast<uint8_t>(shared_results_->heartbeat.mode & 31),
                  .passed_calls = shared_results_->heartbeat.passed_calls,
                  .failed_modes = 1U << (shared_results_->heartbeat.mode & 31)};
  const std::string_view report(shared_results_->report.data(), strnlen(shared_results_->report.data(), kMaxReportBytes));
  if (ending == Ending::kHung || ending == Ending::kCutShort) {
    outcome.verdict = Verdict::kTimeout;
    outcome.evidence = {{"waited", fmt::format("{:g} s for one call", allowed_seconds_)}};
    spec_.health->note(0);
    if (ending == Ending::kHung && allowed_seconds_ >= spec_.timeout_seconds) spec_.health->has_hung = true;
  } else if (ending == Ending::kTooLarge) {
    outcome.evidence = {{"ended by", std::string(kTooMuchMemory)},
                        {"took", fmt::format("over {:g} GiB in one call; --memory allows more", spec_.memory_gib)}};
  } else if (shared_results_->guard[0] != '\0') {
    outcome.verdict = Verdict::kOutOfBounds;
    outcome.evidence = {{"touched", fmt::format("memory {:.40}", shared_results_->guard.data())}};
  } else if (!report.empty()) {
    if (is_of_memory(report)) outcome.verdict = Verdict::kOutOfBounds;
    outcome.evidence = {{"ended by", sanitizer_symptom(report)}};
  } else {
    spec_.health->has_crashed = true;
    outcome.evidence = {{"ended by", status_text(status_)}};
    if (std::string output = last_output(); !output.empty())
      outcome.evidence.emplace_back("it says", std::move(output));
  }
  if (!report.empty()) outcome.evidence.emplace_back(kReportCaption, report_excerpt(report));
  if (const std::string_view stack = shared_results_->stack.data(); !stack.empty())
    outcome.evidence.emplace_back(kStackCaption, stack.substr(0, stack.find_last_not_of('\n') + 1));
  return outcome;
}

Outcome Worker::ask(const Json& request, Json& reply, double timeout_seconds) {
  ensure_started();
  const Ending ending = exchange(request, reply, timeout_seconds);
  if (has_given_up_sparse(ending)) return ask(request, reply, timeout_seconds);
  if (ending != Ending::kReplied) return reply = Json::object(), post_mortem(ending);
  Outcome outcome = reply;
  if (is_finding(outcome.verdict) && restarts_after_failure()) stop();
  return outcome;
}

Outcome Worker::run_all_patterns(const Case& c, double timeout_seconds, uint32_t modes, bool shown) {
  if (!c.earlier.empty()) stop();
  Json reply;
  return ask({{"all_patterns", c}, {"modes", modes}, {"stack", shown}}, reply, timeout_seconds);
}

Outcome Worker::run_once(const Case& c, GuardSide side, double timeout_seconds, uint32_t modes, bool shown) {
  Json reply;
  return ask({{"once", c}, {"side", side}, {"modes", modes}, {"traced", shown}, {"stack", shown}}, reply,
             timeout_seconds);
}

Worker::Script Worker::script(const Case& c, const Outcome& outcome) {
  const Json request{{"script", c},
                     {"mode", outcome.mode},
                     {"data_pattern", outcome.data_pattern},
                     {"verdict", name(outcome.verdict)},
                     {"timeout", spec_.timeout_seconds}};
  for (int tries = 0; tries < 2; ++tries) {  // the failing call may have damaged the first worker
    ensure_started();
    if (Json reply; exchange(request, reply, spec_.timeout_seconds) == Ending::kReplied)
      return {reply.value("text", ""), reply.value("why_not", "")};
    stop();
  }
  return {.why_not = "the worker ended while writing it"};
}

Outcome Worker::ask_and_hold(const Json& request, Json& reply) {
  fork_server_.signal_worker(SIGCONT);
  Outcome outcome = ask(request, reply, spec_.timeout_seconds);
  fork_server_.signal_worker(SIGSTOP);
  return outcome;
}

}  // namespace slicecheck
