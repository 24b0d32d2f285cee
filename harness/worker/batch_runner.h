// Runs batches on one backend, through any crashes and hangs.
//
// A call is never killed and then forgiven. One that takes far longer than any before it is left running in its worker,
// with the whole timeout, while a new worker goes on. It is cut short only where a hang is expected: a waiver covers
// it, or another call has had the whole timeout, so that the run has failed anyway.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <vector>

#include "harness/worker/source.h"
#include "harness/worker/worker.h"

namespace slicecheck {

// How long a call on this case may take before it looks like a hang.
double hang_threshold_seconds(const WorkerSpec& spec, const BackendInfo& info, const Case& c);

class BatchRunner {
 public:
  using HangIsWaived = std::function<bool(const Case& c, int mode)>;

  // `worker` may be one that has started already.
  BatchRunner(WorkerSpec spec, BackendInfo info, HangIsWaived hang_is_waived, std::unique_ptr<Worker> worker);

  // Gives a record for each of the first cases: for all, unless the run is `over`, and for no fewer than `needed`.
  Batch::Results run(const Source& source, const Batch& batch, size_t needed, const std::function<bool()>& over);

  // A batch of fewer wastes time.
  size_t least_cases() const;
  // Whether it has no worker, and a timed run would be over before one had loaded.
  bool is_too_late() const;
  bool is_lost() const { return !backend_.spec.health->lost().empty(); }

 private:
  struct Backend {
    WorkerSpec spec;
    BackendInfo info;
    HangIsWaived hang_is_waived;
  };
  class Pass;

  Backend backend_;
  std::unique_ptr<Worker> worker_;
  std::vector<std::shared_future<Batch::Results>> left_running_;
};

}  // namespace slicecheck
