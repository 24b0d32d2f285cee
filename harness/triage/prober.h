// Tries single cases on a backend, in a worker of its own.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <unordered_map>

#include "harness/execute/signature.h"
#include "harness/worker/instrumented.h"
#include "harness/worker/worker.h"

namespace slicecheck {

// How to try a case.
struct CallOptions {
  int mode = 0;
  GuardSide side = GuardSide::kBack;  // the guard, where there is one call
  bool one_call = false;              // in place of run_all_patterns(), which a large case or a slow backend never gets
  bool expects_hang = false;          // the wait is then short
  bool fills_memory = false;          // a probe then gets little
  int tries = 1;                      // until it fails, for a fault that does not always show
  bool may_hurry = false;             // a timed run that has no time to load a fresh worker keeps the one that it has
};

inline CallOptions options_of(const Failure& failure) {
  return {.mode = failure.mode,
          .side = failure.side,
          .expects_hang = failure.signature.verdict == Verdict::kTimeout,
          .fills_memory = failure.signature.symptom == kTooMuchMemory};
}

// Every member gives the verdict kNotJudged if the call could not be made.
class Prober {
 public:
  Prober(const WorkerSpec& spec, BackendInfo info) : spec_(spec), info_(std::move(info)), worker_(spec) {}

  const WorkerSpec& spec() const { return spec_; }
  const BackendInfo& info() const { return info_; }

  // For a timed run, so that the first finding does not wait for an import.
  void start_early_if_slow();

  // The next call gets a fresh worker.
  void restart() {
    worker_.stop();
    is_fresh_ = true;
  }

  // In the worker as it is, with whatever earlier calls have left there.
  Outcome run(const Case& c, const CallOptions& way);
  // The same, but a failure counts only if a fresh worker has it too.
  Outcome run_alone(const Case& c, const CallOptions& way);
  // Whether it compiles each case, or has been seen to take as long.
  bool is_slow() const;
  // Whether run() and run_alone() give the case one call, in place of all data patterns.
  bool is_expensive(const Case& c) const;
  // For a finding: with evidence and a longer wait, and in a fresh worker if that is asked for.
  Outcome show(const Case& c, const CallOptions& way, bool fresh = true);
  // How long that waits for a call that is expected to hang.
  double seconds_to_show_hang(const Case& c) const;
  Worker::Script script(const Case& c, const Outcome& outcome);
  // Of an instrumented backend, by the workers that have ended and this one. Empty if it cannot be had.
  CodeCoverage code_coverage();

  // Searches are bounded by a count of probes and not by the clock, so findings repeat. Only the end of a timed run, a
  // second Ctrl-C, or the loss of the backend cuts them short.
  void begin_search(int64_t budget) { budget_ = budget; }
  bool is_exhausted() const { return budget_ <= 0 || is_out_of_time(); }
  bool is_out_of_time() const;
  // Whether a worker that is needed now would be ready before the time is out.
  bool has_time_for_worker() const;
  // A step of a search. Outcomes are remembered.
  Outcome probe(const Case& c, const CallOptions& way);
  // From now on a probe's failure counts only if a fresh worker has it too. Returns whether that is new.
  bool distrust_worker();

 private:
  Outcome ask(const Case& c, const CallOptions& way, double seconds, bool shown);

  bool has_time_to_load() const;
  bool refresh(const CallOptions& way);

  WorkerSpec spec_;
  BackendInfo info_;
  Worker worker_;
  int64_t budget_ = 0;
  int timed_probes_ = 0;
  double quickest_seconds_ = INFINITY;  // of the probes of small cases that passed
  bool distrusts_ = false, is_fresh_ = true;
  std::unordered_map<std::string, Outcome> remembered_;  // by way and case
};

// A budget's unit is a probe of a small case.
inline constexpr int64_t kShrinkBudget = 30'000;

// Of the 10 s by which a timed run may overrun, this much is for loading the backend and for probing.
inline constexpr double kMostOvertimeSeconds = 7;

// The input's elements, as shrinking counts them.
inline int64_t size_of(const Case& c) {
  int64_t elements = 1;
  for (const int64_t dim : c.call.shape) elements *= std::max<int64_t>(dim, 1);
  return elements;
}

}  // namespace slicecheck
