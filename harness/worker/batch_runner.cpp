#include "harness/worker/batch_runner.h"

#include <algorithm>
#include <chrono>

#include <nlohmann/json.hpp>
#include "harness/worker/batcher.h"
#include "harness/worker/interrupt.h"
#include "harness/worker/library.h"

namespace slicecheck {
namespace {

constexpr size_t kMostLeftRunning = 2;

}  // namespace

// The very first call gets the whole timeout, since it may be the one that compiles or opens a device. A loop in Python
// takes microseconds for each element.
double hang_threshold_seconds(const WorkerSpec& spec, const BackendInfo& info, const Case& c) {
  const double slowest = spec.health->slowest_seconds();
  const double for_elements = 5e-6 * static_cast<double>(std::min(element_count(c.call.shape), work_bytes(c.call)));
  if (slowest < 0) return spec.timeout_seconds;
  return std::min(spec.timeout_seconds, std::max(info.compiles ? 3 : 0.25, 10 * slowest) + for_elements);
}

// Takes a worker through the cases of a batch from one position to another.
class BatchRunner::Pass {
 public:
  Pass(const Backend& backend, const Source& source, const Batch& batch, size_t first, size_t end)
      : backend_(backend), source_(source), batch_{batch.first, batch.size, batch.filed}, first_(first), end_(end) {}

  Batch::Results results;

  size_t next() const { return first_ + results.records.size(); }

  // Returns false if it has stopped at a slow call, as `may_leave` allows. The worker is then still in that call.
  bool go(Worker& worker, size_t needed, const std::function<bool()>& over, bool may_leave) {
    while (next() < end_) {
      const bool can_run = in_call_ || (interrupt_count() == 0 && backend_.spec.health->lost().empty());
      const bool is_due = in_call_ || open_.done_modes != 0 || next() < needed || (next() == first_ && can_run);
      if (!is_due && over()) break;
      if (!can_run) {
        close_case({.verdict = Verdict::kNotJudged, .reason = interrupt_count() > 0 ? kAbandonedReason : kLostReason});
        continue;
      }
      try {
        if (!step(worker, needed, may_leave)) return false;
      } catch (const LoadError& error) {
        in_call_ = false;
        if (interrupt_count() == 0) backend_.spec.health->lose(error.what());
      }
    }
    return true;
  }

  // Splits off the case whose call is still running.
  Pass split() {
    Pass rest(backend_, source_, batch_, next(), next() + 1);
    rest.in_call_ = std::exchange(in_call_, false);
    while (auto failure = results.failures.extract(next())) rest.results.failures.insert(std::move(failure));
    rest.results.reasons = results.reasons;
    rest.open_ = std::exchange(open_, {});
    results.records.push_back(blank());
    return rest;
  }

 private:
  Case current() const { return source_.at(batch_, next()).c; }

  Record blank(bool translated = false) const {
    const Case c = current();
    return record_of(c, reference::resolve(c.call), translated);
  }

  uint16_t reason_position(std::string_view reason) {
    const size_t position = std::ranges::find(results.reasons, reason) - results.reasons.begin();
    if (position == results.reasons.size()) results.reasons.emplace_back(reason);
    return static_cast<uint16_t>(position);
  }

  void add(const Outcome& outcome) {
    if (open_.done_modes == 0) open_ = blank(outcome.translated);
    if (open_.add(outcome)) open_.reason = reason_position(outcome.reason);
  }

  void close_case(const Outcome& outcome) {
    add(outcome);
    results.records.push_back(std::exchange(open_, {}));
  }

  Record taken(const SharedResults& shared_results, size_t position) {
    Record record = shared_results.records.at(position);
    if (record.verdict != Verdict::kUnsupported && record.verdict != Verdict::kNotJudged) return record;
    record.reason = record.reason == kEarlierReason ? open_.reason
                                                    : reason_position(shared_results.reasons.at(record.reason).data());
    return record;
  }

  // Moves the finished cases off the shared results, and with `also_open` what there is of the next.
  void collect(const SharedResults& shared_results, bool also_open) {
    const size_t from = next(), done = std::min<size_t>(shared_results.done, end_);
    while (next() < done) results.records.push_back(taken(shared_results, next()));
    if (done > from) open_ = {};
    const size_t until = also_open && done < end_ ? done + 1 : done;
    if (until > done && shared_results.records.at(done).done_modes != 0) open_ = taken(shared_results, done);
    for (const PostedFailure& posted : std::span(shared_results.failures).first(shared_results.failure_count)) {
      if (posted.position < from || posted.position >= until) continue;
      const Record& record = shared_results.records.at(posted.position);
      results.failures.emplace(posted.position, Failure{{record.op, posted.verdict, posted.symptom.data()},
                                                        posted.mode,
                                                        posted.side,
                                                        posted.repeat,
                                                        record.translated});
    }
  }

  // Of a call that ended its worker.
  void add_death(const Outcome& outcome, bool cut_short) {
    const size_t position = std::min(next(), end_ - 1);  // it may have died just after its last case
    const uint32_t modes = chosen_modes(backend_.info.modes, backend_.spec.modes);
    const bool was_done = (open_.done_modes >> outcome.mode & 1U) != 0;
    // A wrong element whose second call has met the guard is a read out of bounds.
    std::erase_if(results.failures, [&](const auto& entry) {
      return entry.first == position && entry.second.mode == outcome.mode &&
             entry.second.signature.symptom == kWrongElement && outcome.verdict == Verdict::kOutOfBounds;
    });
    const Signature signature = signature_of(source_.at(batch_, position).c, outcome);
    results.failures.emplace(
        position, Failure{signature, outcome.mode, outcome.side, Retry::kUntried, outcome.translated, cut_short});
    if (position < next()) return;
    add(outcome);
    // A worker that dies outside a call, or in a case's earlier calls, would do so for ever.
    const bool is_stuck =
        was_done && std::exchange(died_with_, {position, open_.done_modes}) == std::pair(position, open_.done_modes);
    if ((open_.done_modes & modes) == modes || is_stuck) results.records.push_back(std::exchange(open_, {}));
  }

  // One request. Returns false to leave the call running.
  bool step(Worker& worker, size_t needed, bool may_leave) {
    SharedResults& shared_results = worker.shared_results();
    if (!in_call_) {
      worker.ensure_started();
      shared_results.done = next();
      shared_results.stop_at = end_;
      shared_results.failure_count = 0;
      shared_results.records.at(next()) = open_;
      shared_results.records[next()].reason = kEarlierReason;
      Json request = source_.request(batch_, next());
      request["pause"] = worker.restarts_after_failure() && !backend_.info.batches;  // it would lose its batch
      request["singly"] = singly_;
      worker.send(request);
    }
    in_call_ = true;
    bool cut_short = false, leaves = false;
    const auto give_up = [&](double seconds) {
      if (overtime_seconds() > 1) shared_results.stop_at = std::min<size_t>(shared_results.stop_at, needed);
      if (interrupt_count() > 0) return true;
      if (const size_t at = shared_results.done; seconds > 0.2 && at < end_) {
        const Case c = source_.at(batch_, at).c;
        if (seconds <= hang_threshold_seconds(backend_.spec, backend_.info, c)) return false;
        cut_short = backend_.spec.health->has_hung || backend_.hang_is_waived(c, shared_results.heartbeat.mode);
        leaves = !cut_short && may_leave && !batch_.needs_fresh_worker();
      }
      return cut_short || leaves;
    };
    Json reply;
    Worker::Ending ending = Worker::Ending::kDied;
    try {
      ending = worker.wait(reply, backend_.spec.timeout_seconds, give_up);
    } catch (const LoadError&) {
      collect(shared_results, true);
      throw;
    }
    if (leaves) {
      shared_results.stop_at = 0;
      collect(shared_results, false);
      if (next() < end_) return false;
      ending = worker.wait(reply, backend_.spec.timeout_seconds, [](double /*seconds*/) { return false; });
    }
    in_call_ = false;
    if (ending == Worker::Ending::kReplied) {
      collect(shared_results, false);
      if (shared_results.failure_count > 0 && worker.restarts_after_failure()) worker.stop();
      return true;
    }
    if (worker.has_given_up_sparse(ending)) {
      collect(shared_results, true);
      return true;
    }
    if (shared_results.heartbeat.in_batch && ending != Worker::Ending::kGivenUp) {
      worker.stop();
      collect(shared_results, false);
      singly_ = next() + kMostBatched;
      return true;
    }
    const Outcome outcome = worker.post_mortem(cut_short ? Worker::Ending::kCutShort : ending);
    collect(shared_results, true);
    if (is_finding(outcome.verdict)) {
      add_death(outcome, cut_short);
    } else if (next() < end_ && (open_.done_modes != 0 || next() < needed)) {
      close_case(outcome);
    }
    return true;
  }

  static constexpr uint16_t kEarlierReason = UINT16_MAX;

  const Backend& backend_;
  const Source& source_;
  Batch batch_;
  size_t first_, end_;
  size_t singly_ = 0;  // the cases before this are not batched, since their batch has ended a worker
  Record open_{};      // of the next case, if some of its modes are done
  bool in_call_ = false;
  std::pair<size_t, uint32_t> died_with_;
};

bool BatchRunner::is_too_late() const {
  const double load = backend_.spec.health->reload_seconds;
  return load > kSlowLoadSeconds && !worker_->has_process() && overtime_seconds() + load >= 0;
}

size_t BatchRunner::least_cases() const { return backend_.info.batches ? kMostBatched : 1; }

BatchRunner::BatchRunner(WorkerSpec spec, BackendInfo info, HangIsWaived hang_is_waived, std::unique_ptr<Worker> worker)
    : backend_{std::move(spec), std::move(info), std::move(hang_is_waived)}, worker_(std::move(worker)) {}

Batch::Results BatchRunner::run(const Source& source, const Batch& batch, size_t needed,
                                const std::function<bool()>& over) {
  std::erase_if(left_running_, [](const auto& future) {
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  if (batch.needs_fresh_worker()) worker_->stop();
  Pass pass(backend_, source, batch, 0, batch.size);
  while (!pass.go(*worker_, needed, over, left_running_.size() < kMostLeftRunning)) {
    const size_t position = pass.next();
    auto finish = [rest = pass.split(),
                   worker = std::exchange(worker_, std::make_unique<Worker>(backend_.spec))]() mutable {
      rest.go(*worker, SIZE_MAX, [] { return false; }, false);
      worker.reset();
      return std::move(rest.results);
    };
    pass.results.awaited[position] = left_running_.emplace_back(std::async(std::launch::async, std::move(finish)));
  }
  if (batch.needs_fresh_worker()) worker_->stop();
  return std::move(pass.results);
}

}  // namespace slicecheck
