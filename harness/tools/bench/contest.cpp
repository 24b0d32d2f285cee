#include "harness/tools/bench/contest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "harness/execute/input_data.h"
#include "harness/generate/translate.h"
#include "harness/worker/stage.h"
#include "harness/worker/stopwatch.h"
#include "reference/reference.h"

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

struct Entrant {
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

std::vector<double> time_yardstick(const Stage& stage, Op op, size_t bytes) {
  // The compiler cannot see through these, so it neither drops a call nor replaces it.
  const volatile auto copy = &std::memcpy;
  const volatile auto set = &std::memset;
  if (op == Op::kFill) return take_turn([&] { set(stage.input(), 3, bytes); });
  return take_turn([&] { copy(stage.output(), stage.input(), bytes); });
}

const Entrant* fastest(const std::vector<Entrant>& entrants, size_t backend) {
  const Entrant* best = nullptr;
  for (const Entrant& entrant : entrants) {
    if (entrant.backend == backend && (best == nullptr || median(entrant.samples) < median(best->samples)))
      best = &entrant;
  }
  return best;
}

bool has_had_enough(const Entrant& entrant, const std::vector<Entrant>& entrants, int rounds) {
  if (rounds < kFewestRounds) return false;
  const double seconds = median(entrant.samples);
  return seconds * rounds > kEnoughSeconds || seconds > 2 * median(fastest(entrants, entrant.backend)->samples);
}

}  // namespace

WorkloadTimings hold_contest(std::string id, const Case& c, std::deque<StartedWorker>& backends, int threads) {
  const Answer answer(c, reference::resolve(c.call), false);
  const Stage stage(answer);
  std::copy_n(InputData().buffer(c, answer.input, 0), buffer_elements(answer.input) * width_bytes(answer.dtype),
              stage.input());

  WorkloadTimings result{std::move(id), c.call.op, written_bytes(answer)};
  std::vector<Entrant> entrants;
  for (size_t backend = 0; backend < backends.size(); ++backend) {
    const Worker::Entry entry = backends[backend].worker.enter(c, stage.path(), threads);
    result.backends.push_back(untimed(entry.outcome, entry.reason));
    for (const int mode : entry.modes) entrants.push_back({backend, mode});
  }

  std::vector<double> yardstick;
  for (int round = 0; round < kRounds; ++round) {
    if (round < kFewestRounds || median(yardstick) * round <= kEnoughSeconds)
      std::ranges::copy(time_yardstick(stage, result.op, result.bytes), std::back_inserter(yardstick));
    for (Entrant& entrant : entrants) {
      Timing& timing = result.backends[entrant.backend];
      if (timing.verdict != Verdict::kPass || has_had_enough(entrant, entrants, round)) continue;
      timing = untimed(backends[entrant.backend].worker.take_turn(entrant.mode, entrant.samples), {});
    }
    if (!entrants.empty()) std::ranges::rotate(entrants, entrants.begin() + 1);
  }

  result.yardstick_seconds = median(yardstick);
  for (size_t backend = 0; backend < backends.size(); ++backend) {
    Timing& timing = result.backends[backend];
    if (timing.verdict != Verdict::kPass) continue;
    const Entrant& best = *fastest(entrants, backend);
    timing.seconds = median(best.samples);
    if (!backends[backend].info.modes.empty()) timing.mode = backends[backend].info.modes.at(best.mode);
  }
  return result;
}

std::optional<Case> grow(const Case& c, int64_t factor) {
  const Ruling ruling = reference::resolve(c.call);
  std::optional<Call> call = c.call.op == Op::kFill ? c.call : translate(c.call, ruling, Dialect::kNumpy);
  const int64_t elements = buffer_elements(input_layout(c.call));
  if (!call || c.call.shape.size() >= kMaxRank || call->slice.index.size() >= kMaxEntries ||
      std::max(elements, reference::element_count(c.call.shape)) * width_bytes(c.call.dtype) >
          kMaxTensorBytes / factor ||
      elements > kMaxViewStride)
    return std::nullopt;
  call->shape.insert(call->shape.begin(), factor);
  if (call->view) call->view->strides.insert(call->view->strides.begin(), elements);
  if (call->op == Op::kSlice) call->slice.index.insert(call->slice.index.begin(), Item{});
  if (!reference::resolve(*call).valid()) return std::nullopt;
  return Case{*std::move(call)};
}

}  // namespace slicecheck
