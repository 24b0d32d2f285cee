#include "harness/triage/population.h"

#include <algorithm>

#include "harness/generate/admit.h"
#include "reference/reference.h"

namespace slicecheck {

void Population::keep_within(const UnstatedLimits& limits) {
  if (!std::ranges::equal(limits, limits_, {}, &UnstatedLimit::needed, &UnstatedLimit::needed)) {
    samples_ = {};
    drawn_ = 0;
  }
  limits_ = limits;
}

const std::vector<Features>& Population::sample(Op op) {
  constexpr uint64_t kSize = 16384;
  if (drawn_ > 0) return samples_[ordinal(op)];
  const Deck deck(deck_);
  const uint64_t stride = deck.is_random() ? 1 : (deck.size() / kSize) | 1U;
  for (uint64_t index = 0; index < deck.size() && drawn_ < kSize; index += stride, ++drawn_) {
    const Case c = deck.at(index);
    if (!admit(backend_, c, reference::resolve(c.call)).refusal.empty()) continue;
    const Features features = features_of(backend_, c);
    const size_t own = ordinal(c.call.op);
    if (includes(features, limits_[own].needed)) samples_[own].push_back(known_part(features));
  }
  return samples_[ordinal(op)];
}

double Population::share(Op op, const Features& condition) {
  const Features known = known_part(condition);
  const auto count =
      std::ranges::count_if(sample(op), [&](const Features& features) { return includes(features, known); });
  return (static_cast<double>(count) + 0.5) / (static_cast<double>(sample(op).size()) + 0.5);
}

double Population::share(Op op) {
  const auto count = static_cast<double>(sample(op).size());
  return limits_[ordinal(op)].taken * (count + 0.5) / (static_cast<double>(drawn_) + 0.5);
}

// Each round takes the feature that rules out the most cases that are still left.
std::vector<std::string> Population::words(Op op, const Features& condition) {
  constexpr size_t kMostWords = 5, kFewestLeft = 4;
  const Features known = known_part(condition);
  std::vector<const Features*> left;
  for (const Features& features : sample(op)) left.push_back(&features);
  std::vector<std::string> words;
  while (words.size() < kMostWords && left.size() >= kFewestLeft) {
    size_t best = kFeatureCount, best_count = left.size() * 4 / 5;
    for (size_t feature = 0; feature < kFeatureCount; ++feature) {
      if (!known[feature]) continue;
      const auto count = static_cast<size_t>(
          std::ranges::count_if(left, [&](const Features* features) { return (*features)[feature]; }));
      if (count >= best_count) continue;
      best = feature;
      best_count = count;
    }
    if (best == kFeatureCount) break;
    words.push_back(feature_text(best));
    std::erase_if(left, [&](const Features* features) { return !(*features)[best]; });
  }
  return words;
}

}  // namespace slicecheck
