// One backend's calls that did not return.
//
// Waiting out each in full would stall the run. So a worker cuts a call short once it has taken far longer than any
// other, and the run goes on while one such call gets the whole timeout here. Only that makes them timeouts. If the
// call returns, it gets its true verdict, and no call is cut short again. All of a backend's hangs are one finding,
// because telling them apart would take hundreds more.
#pragma once

#include <deque>
#include <functional>
#include <future>
#include <optional>

#include "harness/run/worker.h"
#include "harness/triage/finding.h"
#include "harness/triage/hit.h"
#include "harness/triage/population.h"

namespace slicecheck {

class Hangs {
 public:
  Hangs(WorkerSpec spec, BackendInfo info, const Scope& scope)
      : spec_(std::move(spec)), info_(std::move(info)), scope_(scope) {}

  void add(Hit hit) { held_.push_back(std::move(hit)); }

  // Calls `settled` for each hit whose outcome is now known. With `wait`, that is all of them.
  void poll(bool wait, const std::function<void(Hit, const Outcome&)>& settled);

  // Nothing if no call has hung.
  std::optional<Finding> finding(Population& population);

 private:
  struct Result {
    Outcome outcome;
    Finding finding;  // if that is a timeout
  };

  Result wait_out(const Hit& hit) const;

  WorkerSpec spec_;
  BackendInfo info_;
  Scope scope_;
  std::deque<Hit> held_;
  std::optional<Finding> finding_;
  std::future<Result> watch_;  // of the first held hit; last, so that it is joined before the rest goes
};

}  // namespace slicecheck
