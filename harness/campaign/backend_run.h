// One backend's part of a run: each failure goes through the gate, and only then, if it is new, to triage.
#pragma once

#include <functional>
#include <future>
#include <list>
#include <map>
#include <vector>

#include "harness/campaign/gated_backend.h"
#include "harness/campaign/pins.h"
#include "harness/results/results.h"
#include "harness/triage/reproducers.h"
#include "harness/triage/triage.h"
#include "harness/worker/source.h"

namespace slicecheck {

class BackendRun {
 public:
  using Before = std::function<std::vector<Case>(uint64_t index, size_t count)>;

  BackendRun(GatedBackend& subject, const Scope& scope, PinTrial pins, const Source& source, Before before);

  void add(const Batch& batch, const Batch::Results& its, size_t position);
  // Takes in the calls that were left running, as far as they have ended. Returns whether there was one.
  bool add_awaited(bool wait);

  // Brings the findings of `results` up to date.
  void settle(bool last);

  GatedBackend& subject() { return subject_; }
  Triage& triage() { return triage_; }
  const PinTrial& pins() const { return pins_; }
  // The first few thousand.
  const std::vector<Passed>& passed();

  BackendResults results;

 private:
  struct Awaited {
    std::shared_future<Batch::Results> results;
    Batch one;  // of its case alone
    size_t position;
    uint64_t ran_before;
  };

  void judge(const Batch& batch, size_t position, const Record& record, const Batch::Results& its, size_t key,
             uint64_t ran_before);
  void count_known(const Waiver& waiver, const Hit& hit);
  void show_known(const Waiver& waiver, Finding& finding);

  GatedBackend& subject_;
  PinTrial pins_;
  const Source& source_;
  Triage triage_;
  Reproducers reproducers_;
  std::list<Awaited> awaited_;
  struct Known {
    Finding finding;
    uint64_t last_index = UINT64_MAX;
  };
  std::map<std::pair<const Waiver*, Signature>, Known> known_;
  std::vector<std::pair<Batch, uint32_t>> unread_;  // passed cases and their modes, until they are asked for
  std::vector<Passed> passed_;
};

}  // namespace slicecheck
