// Runs one backend's search beside the run, in a worker of its own, and hands over what it finds in stages.
//
// A stage ends after a counted cost, and enters the run at an index that follows from the stages before it. So neither
// the clock nor the number of jobs changes a run's cases.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "harness/results/results.h"
#include "harness/search/search.h"

namespace slicecheck {

class SearchThread {
 public:
  struct Found {
    Case c;
    bool failed = false;
    std::optional<Failure> failure;  // but for a call that was only slow
  };
  struct Stage {
    std::vector<Found> found;
    SearchSummary so_far;
    uint64_t cases_until_next = 0;
  };

  static bool has_use_for(const BackendInfo& info) { return (info.traces || !info.paths.empty()) && !info.compiles; }

  // The search starts from the `saved` cases. It makes the stages that enter the stretch.
  SearchThread(const WorkerSpec& spec, const BackendInfo& info, const SequenceSpec& sequence, Stretch stretch,
               std::vector<Case> saved);

  // Where the next stage enters the run; UINT64_MAX after the last.
  uint64_t next_index() const { return next_index_; }
  // Waits for it.
  Stage take();
  // Ends the search, and returns what has failed and not been taken.
  std::vector<Found> stop();

  // Of the stages taken.
  const SearchSummary& summary() const { return summary_; }
  // All that it has kept, once it has stopped.
  const std::vector<Case>& kept() const { return kept_; }

 private:
  struct Ended {};

  void run(const std::stop_token& stop);
  std::optional<Footprint> call(const Case& c, const std::stop_token& stop);
  void end_stage(const std::stop_token& stop);

  // The run's.
  uint64_t next_index_, end_index_;
  SearchSummary summary_;

  // The thread's.
  WorkerSpec spec_;
  BackendInfo info_;
  Generator generator_;
  uint64_t seed_, index_;
  std::vector<Case> saved_, kept_;
  std::optional<Worker> worker_;
  std::optional<Search> search_;
  Stage stage_;
  std::map<std::pair<Signature, uint32_t>, int64_t> failures_;  // with their modes
  int64_t stage_cost_ = 0, small_events_ = 0, small_calls_ = 0;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Stage> stages_;
  bool has_ended_ = false;
  std::jthread thread_;
};

}  // namespace slicecheck
