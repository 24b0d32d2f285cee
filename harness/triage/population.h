// A fixed sample of the cases that a backend is given. It tells how much a condition says.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "harness/generate/deck.h"
#include "harness/triage/features.h"
#include "harness/triage/unstated_limits.h"

namespace slicecheck {

class Population {
 public:
  Population(DeckSpec deck, const Capabilities& backend) : deck_(std::move(deck)), backend_(backend) {}

  // Leaves the cases outside them out of the sample.
  void keep_within(const UnstatedLimits& limits);

  // The part of the op's cases that meets the condition. Never 0. What all of them have, such as the one dialect that
  // the backend slices in, says nothing of a fault.
  double share(Op op, const Features& condition);

  // The part of all cases that are of the op, and that the backend runs. Never 0.
  double share(Op op);

  // The few features that say nearly all that the condition does.
  std::vector<std::string> words(Op op, const Features& condition);

 private:
  const std::vector<Features>& sample(Op op);

  DeckSpec deck_;
  Capabilities backend_;
  UnstatedLimits limits_;
  // By op. They are drawn when first needed, which in a clean run is never.
  std::array<std::vector<Features>, 2> samples_;
  size_t drawn_ = 0;
};

}  // namespace slicecheck
