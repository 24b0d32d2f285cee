#include "harness/tools/bench/time_workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "harness/execute/input_data.h"
#include "harness/generate/translate.h"
#include "harness/worker/stopwatch.h"
#include "harness/worker/workload_memory.h"

namespace slicecheck {
namespace {

constexpr int kRounds = 81;
// After this many rounds, a mode that takes twice as long as its backend's best drops out, and a very slow one rests.
constexpr int kFewestRounds = 5;
constexpr double kEnoughSeconds = 0.6;

double median(std::vector<double> samples) {
  const auto middle = samples.begin() + std::ssize(samples) / 2;
  std::ranges::nth_element(samples, middle);
  return *middle;
}

struct TimedMode {
  size_t backend;
  int mode;
  std::vector<double> samples;
};

Timing untimed(const Outcome& outcome, std::string_view reason) {
  Timing timing{outcome.verdict, std::string(reason)};
  if (!outcome.evidence.empty())
    timing.reason = fmt::format("{} {}", outcome.evidence.front().first, outcome.evidence.front().second);
  return timing;
}

std::vector<double> time_yardstick(const WorkloadMemory& stage, Op op, size_t bytes) {
  // The compiler cannot see through these, so it neither drops a call nor replaces it.
  const volatile auto copy = &std::memcpy;
  const volatile auto set = &std::memset;
  if (has_scalar(op)) return take_turn([&] { set(stage.input(), 3, bytes); });
  return take_turn([&] { copy(stage.output(), stage.input(), bytes); });
}

const TimedMode* fastest(const std::vector<TimedMode>& timed_modes, size_t backend) {
  const TimedMode* best = nullptr;
  for (const TimedMode& timed_mode : timed_modes) {
    if (timed_mode.backend == backend && (best == nullptr || median(timed_mode.samples) < median(best->samples)))
      best = &timed_mode;
  }
  return best;
}

bool has_had_enough(const TimedMode& timed_mode, const std::vector<TimedMode>& timed_modes, int rounds) {
  if (rounds < kFewestRounds) return false;
  const double seconds = median(timed_mode.samples);
  return seconds * rounds > kEnoughSeconds || seconds > 2 * median(fastest(timed_modes, timed_mode.backend)->samples);
}

}  // namespace

WorkloadTimings time_workload(std::string id, const Case& c, std::deque<StartedWorker>& backends, int threads) {
  const Answer answer(c, reference::resolve(c.call), false);
  const WorkloadMemory stage(answer);
  std::copy_n(InputData().buffer(c, answer.input, 0), buffer_elements(answer.input) * width_bytes(answer.dtype),
              stage.input());

  WorkloadTimings result{std::move(id), c.call.op, written_bytes(answer)};
  std::vector<TimedMode> timed_modes;
  for (size_t backend = 0; backend < backends.size(); ++backend) {
    Json reply;
    const Outcome outcome =
        backends[backend].worker.ask_and_hold({{"aligned", c}, {"stage", stage.path()}, {"threads", threads}}, reply);
    result.backends.push_back(untimed(outcome, reply.value("why", "")));
    for (const Json& call : outcome.verdict == Verdict::kPass ? reply["calls"] : Json::array())
      timed_modes.push_back({backend, call["mode"]});
  }

  std::vector<double> yardstick;
  for (int round = 0; round < kRounds; ++round) {
    if (round < kFewestRounds || median(yardstick) * round <= kEnoughSeconds)
      std::ranges::copy(time_yardstick(stage, result.op, result.bytes), std::back_inserter(yardstick));
    for (TimedMode& timed_mode : timed_modes) {
      Timing& timing = result.backends[timed_mode.backend];
      if (timing.verdict != Verdict::kPass || has_had_enough(timed_mode, timed_modes, round)) continue;
      Json reply;
      timing = untimed(backends[timed_mode.backend].worker.ask_and_hold({{"turn", timed_mode.mode}}, reply), {});
      for (const Json& sample : reply["samples"]) timed_mode.samples.push_back(sample);
    }
    if (!timed_modes.empty()) std::ranges::rotate(timed_modes, timed_modes.begin() + 1);
  }

  result.yardstick_seconds = median(yardstick);
  for (size_t backend = 0; backend < backends.size(); ++backend) {
    Timing& timing = result.backends[backend];
    if (timing.verdict != Verdict::kPass) continue;
    const TimedMode& best = *fastest(timed_modes, backend);
    timing.seconds = median(best.samples);
    if (!backends[backend].info.modes.empty()) timing.mode = backends[backend].info.modes.at(best.mode);
  }
  return result;
}

std::optional<Case> grow(const Case& c, int64_t factor) {
  const Ruling ruling = reference::resolve(c.call);
  std::optional<Call> call = has_slice(c.call.op) ? translate(c.call, ruling, Dialect::kNumpy) : c.call;
  const int64_t elements = buffer_elements(input_layout(c.call));
  if (!call || c.call.shape.size() >= kMaxRank || call->slice.index.size() >= kMaxEntries ||
      std::max(elements, element_count(c.call.shape)) * width_bytes(c.call.dtype) > kMaxTensorBytes / factor ||
      elements > kMaxViewStride)
    return std::nullopt;
  call->shape.insert(call->shape.begin(), factor);
  if (call->view) call->view->strides.insert(call->view->strides.begin(), elements);
  if (has_slice(call->op)) call->slice.index.insert(call->slice.index.begin(), Item{});
  if (!reference::resolve(*call).valid()) return std::nullopt;
  return Case{*std::move(call)};
}

}  // namespace slicecheck
