#include "harness/triage/prober.h"

#include <fmt/format.h>

#include "harness/casefile/case_json.h"
#include "harness/generate/admit.h"
#include "harness/model/sparse.h"
#include "harness/worker/batch_runner.h"
#include "harness/worker/interrupt.h"
#include "harness/worker/library.h"
#include "harness/worker/protocol.h"

namespace slicecheck {
namespace {

constexpr int64_t kRestartCost = 60, kCompileCost = 75, kTimeoutCost = 1'000, kBytesPerUnit = 65536;
constexpr int64_t kLargeElements = 2048;
constexpr size_t kMostRemembered = 50'000;
// A backend is slow if none of so many probes was quicker. Load on the machine seldom delays them all.
constexpr int kProbesToTime = 4;
constexpr double kSlowProbeSeconds = 0.004;
// The slowest load leaves probing this long past the deadline.
constexpr double kLeastOvertimeSeconds = 3;

double overtime_allowed(double load_seconds) {
  return load_seconds <= kSlowLoadSeconds ? kMostOvertimeSeconds
                                          : std::max(kMostOvertimeSeconds - load_seconds, kLeastOvertimeSeconds);
}

}  // namespace

bool Prober::is_slow() const {
  return info_.compiles || (timed_probes_ >= kProbesToTime && quickest_seconds_ > kSlowProbeSeconds);
}

bool Prober::is_expensive(const Case& c) const { return is_slow() || element_count(c.call.shape) > kLargeElements; }

Outcome Prober::ask(const Case& c, const CallOptions& way, double seconds, bool shown) try {
  if (!spec_.health->lost().empty()) return {.verdict = Verdict::kNotJudged};
  Outcome outcome;
  for (int tries = 0; tries < way.tries && !is_finding(outcome.verdict); ++tries) {
    const Clock::time_point began = Clock::now();
    outcome = (way.one_call || (!shown && is_expensive(c))) && c.earlier.empty()
                  ? worker_.run_once(c, way.side, seconds, 1U << way.mode, shown)
                  : worker_.run_all_patterns(c, seconds, 1U << way.mode, shown);
    if (outcome.verdict == Verdict::kPass && !way.one_call && !is_expensive(c) && reference::resolve(c.call).valid()) {
      ++timed_probes_;
      quickest_seconds_ = std::min(quickest_seconds_, std::chrono::duration<double>(Clock::now() - began).count());
    }
    budget_ -= 1 + work_bytes(c.call) / kBytesPerUnit + std::ssize(c.earlier) / 2 +
               (is_fresh_ || !c.earlier.empty() ? kRestartCost : 0);
    if (outcome.worker_died && outcome.verdict == Verdict::kTimeout) budget_ -= kTimeoutCost;
    if (info_.compiles && outcome.verdict != Verdict::kUnsupported)
      budget_ -= kCompileCost * (1 + std::ssize(c.earlier) * std::ssize(info_.modes));
    is_fresh_ = outcome.worker_died;
  }
  return outcome;
} catch (const LoadError& error) {
  if (interrupt_count() == 0) spec_.health->lose(error.what());
  return {.verdict = Verdict::kNotJudged};
}

double Prober::seconds_to_show_hang(const Case& c) const {
  const bool has_pace = spec_.health->slowest_seconds() >= 0;
  return std::max(spec_.timeout_seconds / 10, has_pace ? hang_threshold_seconds(spec_, info_, c) : 0);
}

Outcome Prober::run(const Case& c, const CallOptions& way) {
  return ask(
      c, way,
      way.expects_hang || spec_.health->has_hung ? hang_threshold_seconds(spec_, info_, c) : spec_.timeout_seconds,
      false);
}

Outcome Prober::run_alone(const Case& c, const CallOptions& way) {
  const bool was_fresh = is_fresh_;
  Outcome outcome = run(c, way);
  if (was_fresh || !is_finding(outcome.verdict) || !refresh(way)) return outcome;
  return run(c, way);
}

Outcome Prober::show(const Case& c, const CallOptions& way, bool fresh) {
  const bool is_stale = fresh && !refresh(way);
  Outcome outcome =
      ask(c, way, way.expects_hang || spec_.health->has_hung ? seconds_to_show_hang(c) : spec_.timeout_seconds, true);
  if (is_stale && is_finding(outcome.verdict))
    outcome.evidence.emplace_back("note", "there was no time to try it in a fresh worker");
  return outcome;
}

// Returns whether the next call gets a fresh worker.
bool Prober::refresh(const CallOptions& way) {
  if (way.may_hurry && !has_time_to_load()) return is_fresh_;
  if (!is_fresh_) restart();
  return true;
}

void Prober::start_early_if_slow() {
  if (spec_.health->load_seconds > kSlowLoadSeconds) worker_.start_early();
}

bool Prober::has_time_to_load() const {
  const double reload = spec_.health->reload_seconds;
  return reload <= kSlowLoadSeconds || overtime_seconds() + reload < overtime_allowed(spec_.health->load_seconds);
}

bool Prober::has_time_for_worker() const { return worker_.has_process() || has_time_to_load(); }

Worker::Script Prober::script(const Case& c, const Outcome& outcome) try {
  return worker_.script(c, outcome);
} catch (const LoadError&) {
  return {.why_not = std::string(kLostReason)};
}

CodeCoverage Prober::code_coverage() try {
  restart();
  Json reply;
  worker_.ask({{"coverage", spec_.health->reached()}}, reply, spec_.timeout_seconds);
  return reply;
} catch (const LoadError&) {
  return {};
}

bool Prober::is_out_of_time() const {
  return interrupt_count() > 1 || overtime_seconds() > overtime_allowed(spec_.health->load_seconds) ||
         !has_time_for_worker() || !spec_.health->lost().empty();
}

bool Prober::distrust_worker() {
  if (distrusts_) return false;
  remembered_.clear();
  return distrusts_ = true;
}

// A probe only steers a search, so it gets less time and memory than any call that is judged.
Outcome Prober::probe(const Case& c, const CallOptions& way) {
  const Admission admission = admit(info_.capabilities, c, reference::resolve(c.call));
  if (!admission.refusal.empty()) return {.verdict = Verdict::kUnsupported};
  std::string key;
  if (c.earlier.empty() && way.tries == 1) {
    key = fmt::format(
        "{} {} {} {}", way.mode, ordinal(way.side), way.one_call,
        case_text({admission.translation.value_or(c.call), info_.compiles ? Data{.values = c.data.values} : c.data}));
    if (const auto known = remembered_.find(key); known != remembered_.end()) return known->second;
  }
  if (is_exhausted() || (!c.earlier.empty() && !has_time_to_load())) return {.verdict = Verdict::kNotJudged};
  const double seconds = way.expects_hang ? hang_threshold_seconds(spec_, info_, c) / 3 : seconds_to_show_hang(c);
  const bool was_fresh = is_fresh_ || !c.earlier.empty();
  worker_.set_memory_gib(spec_.memory_gib / (way.fills_memory ? 16 : 1));
  Outcome outcome = ask(c, way, seconds, false);
  if (distrusts_ && !was_fresh && is_finding(outcome.verdict) && refresh(way)) outcome = ask(c, way, seconds, false);
  worker_.set_memory_gib(spec_.memory_gib);
  if (way.fills_memory && outcome.worker_died) budget_ -= kTimeoutCost;
  if (remembered_.size() >= kMostRemembered) remembered_.clear();
  outcome.wrong.runs = {};
  if (!key.empty() && outcome.verdict != Verdict::kNotJudged) remembered_.emplace(std::move(key), outcome);
  return outcome;
}

}  // namespace slicecheck
