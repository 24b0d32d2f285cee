// Limits that a backend did not declare, and shows only by answering `unsupported`. All its failing cases are within
// them, so they would pass for something that its faults have in common.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "harness/generate/deck.h"
#include "harness/triage/features.h"

namespace slicecheck {

struct UnstatedLimit {
  Features needed;   // by every valid case that the backend runs
  double taken = 1;  // the part that it runs, of the cases that have those
};

using UnstatedLimits = std::array<UnstatedLimit, 2>;  // by op

// Works them out from a run's first cases, if those are random.
class LimitWatch {
 public:
  LimitWatch(DeckSpec deck, const Capabilities& backend) : deck_(std::move(deck)), backend_(backend) {}

  // Of the deck's case at this index.
  void note(uint64_t index, bool ran);

  UnstatedLimits limits();

 private:
  struct Seen {
    Features features;
    bool ran;
  };

  DeckSpec deck_;
  Capabilities backend_;
  size_t noted_ = 0;
  bool any_refused_ = false;
  std::vector<std::pair<uint64_t, bool>> unread_;  // a clean run never draws them again
  std::array<std::vector<Seen>, 2> seen_;
};

}  // namespace slicecheck
