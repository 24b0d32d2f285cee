#include "harness/search/search_thread.h"

#include <bit>
#include <nlohmann/json.hpp>

#include "harness/worker/batch_runner.h"
#include "harness/worker/interrupt.h"
#include "harness/worker/library.h"
#include "harness/worker/protocol.h"

namespace slicecheck {
namespace {

constexpr int64_t kStageCost = int64_t{1} << 28, kEventCost = 12, kSignalCost = 100, kRestartCostOfSearch = 8 << 20;
constexpr int64_t kSmallCost = 4096, kRareFailures = 24;
constexpr size_t kMostAhead = 3, kMostFoundInStage = 512;
// Twice what the run spends on one of its own cases, and on each event of it, which is not traced there.
constexpr int64_t kOwnCaseCost = 24'000, kOwnEventCost = 16;
// The random cases get half as much as an instrumented backend's search. Paths show less, and then they get so many
// times that.
constexpr int64_t kPartsWithPaths = 36;
constexpr uint64_t kFirstIndexTraced = 1024, kFirstIndexWithPaths = 20'000;

int64_t stage_cost_of(const BackendInfo& info) { return info.traces ? kStageCost : kStageCost / 8; }

}  // namespace

// A shard of a timed run starts at a multiple of 2^40, and has a search of its own.
SearchThread::SearchThread(const WorkerSpec& spec, const BackendInfo& info, const SequenceSpec& sequence,
                           Stretch stretch, std::vector<Case> saved)
    : next_index_((stretch.first >> 40U << 40U) + (!saved.empty() ? 0
                                                   : info.traces  ? kFirstIndexTraced
                                                                  : kFirstIndexWithPaths)),
      end_index_(stretch.end),
      spec_(spec),
      info_(info),
      generator_(sequence.scope, {info.capabilities}),
      seed_(sequence.seed + (stretch.first >> 40U)),
      index_(next_index_),
      saved_(std::move(saved)) {
  if (next_index_ < end_index_) thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void SearchThread::run(const std::stop_token& stop) {
  const auto keep = [&](const Case& c) {
    kept_.push_back(c);
    const bool is_listed = !stage_.found.empty() && stage_.found.back().c == c;
    if (!is_listed && work_bytes(c.call) <= kMaxSmallBytes) stage_.found.push_back({c});
  };
  try {
    worker_.emplace(spec_);
    Search& search =
        search_.emplace(generator_, seed_, Search::Backend{[&](const Case& c) { return call(c, stop); }, keep});
    for (const Case& c : saved_) search.offer(c);
    for (;;) {
      search.step();
      stage_cost_ += kCallCost / 4;  // so that a stage ends even if no case can be made
      if (stage_cost_ >= stage_cost_of(info_)) end_stage(stop);
    }
  } catch (const Ended&) {  // NOLINT(bugprone-empty-catch): it is the way out
  } catch (const std::exception& error) {
    if (interrupt_count() == 0) spec_.health->lose(error.what());
  }
  worker_.reset();
  const std::scoped_lock lock(mutex_);
  if (index_ < end_index_) stages_.push_back(std::move(stage_));
  has_ended_ = true;
  changed_.notify_all();
}

std::optional<Footprint> SearchThread::call(const Case& c, const std::stop_token& stop) {
  if (stage_cost_ >= stage_cost_of(info_) || stage_.found.size() >= kMostFoundInStage) end_stage(stop);
  if (stop.stop_requested() || interrupt_count() > 0 || overtime_seconds() >= 0) throw Ended();
  const GuardSide side = ++stage_.so_far.calls % 2 == 0 ? GuardSide::kBack : GuardSide::kFront;
  Json reply;
  const Outcome outcome = worker_->ask({{"traced", c}, {"side", side}}, reply, hang_threshold_seconds(spec_, info_, c));
  const int64_t plain = plain_cost(c.call);
  const bool failed = is_finding(outcome.verdict);
  if (!failed && outcome.verdict != Verdict::kPass && outcome.verdict != Verdict::kUnspecified) {
    stage_cost_ += kCallCost;
    return std::nullopt;
  }
  Footprint footprint;
  if (!outcome.worker_died) {
    const SharedTrace& trace = worker_->shared_results().trace;
    const auto events = static_cast<int64_t>(trace.events);
    footprint = {reply["paths"],
                 std::span(trace.entries).first(std::min<size_t>(trace.entry_count, trace.entries.size()))};
    footprint.cost = plain + kEventCost * events + kSignalCost * std::ssize(footprint.signals);
    small_events_ += plain < kCallCost + kSmallCost ? events : 0;
    small_calls_ += plain < kCallCost + kSmallCost ? 1 : 0;
  }
  if (failed) {
    const Signature signature = signature_of(c, outcome);
    const bool is_slow = outcome.verdict == Verdict::kTimeout && outcome.worker_died;
    Found& found = stage_.found.emplace_back(Found{c, true});
    if (!is_slow) found.failure = {signature, outcome.mode, outcome.side, Retry::kPassed, outcome.translated};
    // A fault that most calls have, perhaps in one mode alone, must not keep the search from the others.
    footprint.failed = outcome.worker_died || ++failures_[{signature, outcome.failed_modes}] <= kRareFailures;
    footprint.cost += plain + (is_slow ? kStageCost : outcome.worker_died ? kRestartCostOfSearch : 0);
  }
  stage_cost_ += footprint.cost * (info_.traces ? 1 : std::popcount(chosen_modes(info_.modes, spec_.modes)));
  return footprint;
}

void SearchThread::end_stage(const std::stop_token& stop) {
  const int64_t case_cost = (info_.capabilities.slow_calls ? 10 : 1) * kOwnCaseCost +
                            kOwnEventCost * small_events_ / std::max<int64_t>(small_calls_, 1);
  stage_.cases_until_next =
      1 + stage_.found.size() + std::exchange(stage_cost_, 0) / case_cost * (info_.traces ? 1 : kPartsWithPaths);
  stage_.so_far.kept = kept_.size();
  stage_.so_far.thresholds = search_->threshold_count();
  index_ += stage_.cases_until_next;
  std::unique_lock lock(mutex_);
  stages_.push_back(std::exchange(stage_, {.so_far = stage_.so_far}));
  changed_.notify_all();
  if (index_ >= end_index_ ||
      !changed_.wait(lock, stop, [&] { return stages_.size() < (info_.traces ? kMostAhead : 1); }))
    throw Ended();
}

SearchThread::Stage SearchThread::take() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return has_ended_ || !stages_.empty(); });
  Stage stage;
  if (!stages_.empty()) {
    stage = std::move(stages_.front());
    stages_.pop_front();
    summary_ = stage.so_far;
  }
  next_index_ = stage.cases_until_next == 0 ? UINT64_MAX : next_index_ + stage.cases_until_next;
  changed_.notify_all();
  return stage;
}

std::vector<SearchThread::Found> SearchThread::stop() {
  thread_ = {};
  std::vector<Found> failed;
  for (Stage& stage : std::exchange(stages_, {})) {
    std::ranges::copy_if(stage.found, std::back_inserter(failed), &Found::failed);
    summary_ = stage.so_far;
  }
  next_index_ = UINT64_MAX;
  return failed;
}

}  // namespace slicecheck
