#include "harness/worker/runner.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <thread>
#include <utility>

#include "harness/worker/interrupt.h"

namespace slicecheck {
namespace {

using namespace std::chrono_literals;

// All backends see the same cases. So one that the end of the run has stopped shortens the batch for the rest, but
// never to before a case that another has not passed.
void run_batch(Job& job, const Source& source, Batch& batch, const std::function<bool()>& over) {
  size_t needed = batch.is_from_search ? batch.size : 0;
  for (BatchRunner& runner : job) {
    Batch::Results& results = batch.results.emplace_back(runner.run(source, batch, needed, over));
    batch.size = results.records.size();
    for (const auto& [backend, position, failure] : batch.sightings) {
      if (backend + 1 == batch.results.size() && !results.failures.contains(position) && !results.awaited.contains(position))
        results.failures.emplace(position, failure);
    }
    if (!results.failures.empty()) needed = std::max(needed, results.failures.rbegin()->first + 1);
    if (!results.awaited.empty()) needed = std::max(needed, results.awaited.rbegin()->first + 1);
    for (size_t position = needed; position < batch.size; ++position) {
      if (results.records[position].verdict == Verdict::kNotJudged) needed = position + 1;
    }
  }
}

class Pipeline {
 public:
  Pipeline(Source& source, size_t jobs, size_t window) : source_(source), window_(window), running_(jobs) {}

  void produce(Job& job, const std::stop_token& stop) {
    try {
      const auto out_of_time = [&] {
        return stop.stop_requested() || interrupt_count() > 0 || overtime_seconds() >= 0 ||
               std::ranges::all_of(job, &BatchRunner::is_lost) || std::ranges::any_of(job, &BatchRunner::is_too_late);
      };
      const size_t least = std::ranges::max(job | std::views::transform(&BatchRunner::least_cases));
      size_t size = 16;
      for (Batch batch; const std::optional<uint64_t> turn = take(batch, size, stop, out_of_time);) {
        const Clock::time_point began = Clock::now();
        run_batch(job, source_, batch, out_of_time);
        // Batches of about a tenth of a second hide the cost of a request and still keep to the deadline.
        size = Clock::now() - began < 100ms ? std::min(size * 2, kMaxBatch) : std::max(size / 2, least);
        const std::scoped_lock lock(mutex_);
        finished_.emplace(*turn, std::exchange(batch, {}));
        changed_.notify_all();
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!error_) error_ = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    --running_;
    changed_.notify_all();
  }

  // The next batch in case order, or nothing at the end. Throws what a job threw.
  std::optional<Batch> next(const std::function<void()>& tick) {
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, 100ms, [&] { return running_ == 0 || finished_.contains(consumed_); })) tick();
    if (!finished_.contains(consumed_)) {
      if (error_) std::rethrow_exception(error_);
      return std::nullopt;
    }
    Batch batch = std::move(finished_.extract(consumed_++).mapped());
    changed_.notify_all();
    return batch;
  }

 private:
  // Jobs wait when they are a window ahead of the consumer, which keeps memory flat. The first batch always runs.
  std::optional<uint64_t> take(Batch& batch, size_t size, const std::stop_token& stop,
                               const std::function<bool()>& out_of_time) {
    const std::scoped_lock reading(source_mutex_);
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, stop, [&] { return error_ || issued_ < consumed_ + window_; });
      if (error_ || has_ended_) return std::nullopt;
    }
    const bool is_over = issued_ > 0 && out_of_time();
    has_ended_ = is_over && overtime_seconds() >= 0 && interrupt_count() == 0 && !stop.stop_requested();
    batch = has_ended_ ? source_.last() : is_over ? Batch() : source_.next(size);
    if (batch.size == 0) return std::nullopt;
    return issued_++;
  }

  Source& source_;

  const uint64_t window_;

  std::mutex source_mutex_;  // guards the source and `issued_`; reading a file does not hold up the consumer
  uint64_t issued_ = 0;
  bool has_ended_ = false;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<uint64_t, Batch> finished_;
  uint64_t consumed_ = 0;
  size_t running_;
  std::exception_ptr error_;
};

}  // namespace

void run_jobs(std::vector<Job>& jobs, Source& source, const std::function<void(const Batch&)>& consume,
              const std::function<void()>& tick) {
  // Batches of compiled cases are small, and triage takes as long as dozens of them.
  const bool batches =
      std::ranges::any_of(jobs.front(), [](const BatchRunner& runner) { return runner.least_cases() > 1; });
  Pipeline pipeline(source, jobs.size(), (batches ? 48 : 4) * jobs.size());
  std::stop_source stop;
  std::vector<std::jthread> threads;
  try {
    for (Job& job : jobs) threads.emplace_back([&] { pipeline.produce(job, stop.get_token()); });
    while (const std::optional<Batch> batch = pipeline.next(tick)) {
      consume(*batch);
      tick();
    }
  } catch (...) {
    stop.request_stop();
    throw;
  }
}

}  // namespace slicecheck
