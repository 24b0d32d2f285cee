#include "harness/tools/bench/time_workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <random>

#include "harness/execute/input_data.h"
#include "harness/tools/bench/related_cases.h"
#include "harness/tools/bench/touch.h"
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

// One case on each backend.
class Contest {
 public:
  Contest(const Case& c, std::deque<StartedWorker>& backends, int threads)
      : Contest(c, Answer(c, reference::resolve(c.call), false), backends) {
    for (size_t backend = 0; backend < backends.size(); ++backend) {
      Json reply;
      const Outcome outcome = backends[backend].worker.ask_and_hold(
          {{"aligned", c}, {"stage", stage_.path()}, {"threads", threads}}, reply);
      timings_.push_back(untimed(outcome, reply.value("why", "")));
      for (const Json& call : outcome.verdict == Verdict::kPass ? reply["calls"] : Json::array())
        modes_.push_back({backend, call["mode"]});
    }
  }

  const WorkloadMemory& stage() const { return stage_; }

  // The order changes, since a turn finds the caches as the one before has left them.
  void run_round(int round) {
    std::ranges::shuffle(modes_, std::minstd_rand(round + 1));
    for (TimedMode& timed_mode : modes_) {
      Timing& timing = timings_[timed_mode.backend];
      if (timing.verdict != Verdict::kPass || has_had_enough(timed_mode, modes_, round)) continue;
      Json reply;
      timing = untimed(backends_[timed_mode.backend].worker.ask_and_hold({{"turn", timed_mode.mode}}, reply), {});
      timing.prepared = reply.contains("prepared") && reply["prepared"];
      for (const Json& sample : reply["samples"]) timed_mode.samples.push_back(sample);
    }
  }

  std::vector<Timing> results() const {
    std::vector<Timing> timings = timings_;
    for (size_t backend = 0; backend < timings.size(); ++backend) {
      Timing& timing = timings[backend];
      if (timing.verdict != Verdict::kPass) continue;
      const TimedMode& best = *fastest(modes_, backend);
      timing.seconds = median(best.samples);
      if (!backends_[backend].info.modes.empty()) timing.mode = backends_[backend].info.modes.at(best.mode);
    }
    return timings;
  }

 private:
  Contest(const Case& c, const Answer& answer, std::deque<StartedWorker>& backends)
      : backends_(backends), stage_(answer) {
    std::copy_n(InputData().buffer(c, answer.inputs, 0), answer.inputs.elements * width_bytes(answer.dtype),
                stage_.input());
  }

  std::deque<StartedWorker>& backends_;
  const WorkloadMemory stage_;
  std::vector<Timing> timings_;
  std::vector<TimedMode> modes_;
};

// An assignment writes only its slice.
int64_t bytes_written_by(const Call& call) {
  const Ruling ruling = reference::resolve(call);
  const Ints shape =
      has_matching_slice(call.op) ? reference::output_shape(ruling.selection) : result_shape(call, ruling);
  return element_count(shape) * width_bytes(call.dtype);
}

}  // namespace

WorkloadTimings time_workload(std::string id, const Case& c, BenchWorkers& workers, int threads) {
  WorkloadTimings result{std::move(id), c.call.op, bytes_written_by(c.call)};
  Contest own(c, workers.own, threads);
  std::optional<Contest> slices;
  if (const std::optional<Case> slice = has_matching_slice(c.call.op) ? matching_slice(c) : std::nullopt)
    slices.emplace(*slice, workers.for_slices, threads);

  const Touch touch(c.call, own.stage());
  std::vector<double> yardstick;
  std::map<Touch::Way, std::vector<double>> touches;
  for (int round = 0; round < kRounds; ++round) {
    const auto wants_more = [round](const std::vector<double>& samples) {
      return round < kFewestRounds || median(samples) * round <= kEnoughSeconds;
    };
    if (wants_more(yardstick))
      std::ranges::copy(time_yardstick(own.stage(), result.op, result.bytes), std::back_inserter(yardstick));
    for (const Touch::Way way : touch.ways()) {
      if (wants_more(touches[way])) std::ranges::copy(touch.take_turn(way), std::back_inserter(touches[way]));
    }
    own.run_round(round);
    if (slices) slices->run_round(round);
  }
  result.yardstick_seconds = median(yardstick);
  result.touch_seconds = median(touches.begin()->second);
  for (const auto& [way, samples] : touches) result.touch_seconds = std::min(result.touch_seconds, median(samples));
  result.lines_read = touch.lines_read();
  result.lines_written = touch.lines_written();
  result.backends = own.results();
  if (slices) result.slices = slices->results();
  return result;
}

}  // namespace slicecheck
