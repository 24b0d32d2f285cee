// A fixed sample of the cases that a backend is given. It tells how much a condition says.
#pragma once

#include <string>
#include <vector>

#include "harness/generate/deck.h"
#include "harness/triage/features.h"

namespace slicecheck {

class Population {
 public:
  Population(DeckSpec deck, const Capabilities& backend) : deck_(std::move(deck)), backend_(backend) {}

  // The part of the cases that meets the condition. Never 0.
  double share(const Features& condition);

  // The few features that say nearly all that the condition does.
  std::vector<std::string> words(const Features& condition);

 private:
  const std::vector<Features>& sample();

  DeckSpec deck_;
  Capabilities backend_;
  std::vector<Features> sample_;  // drawn when it is first needed, which in a clean run is never
};

}  // namespace slicecheck
