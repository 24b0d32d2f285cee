#include "harness/triage/unstated_limits.h"

#include <algorithm>
#include <cmath>

#include "harness/generate/admit.h"
#include "reference/reference.h"

namespace slicecheck {

void LimitWatch::note(uint64_t index, bool ran) {
  constexpr size_t kMostNoted = 8192;
  if (deck_.kind != DeckSpec::Kind::kRandom || noted_++ >= kMostNoted) return;
  any_refused_ |= !ran;
  unread_.emplace_back(index, ran);
}

// A feature is needed if all the cases that ran have it, and too many others lack it for that to be chance.
UnstatedLimits LimitWatch::limits() {
  constexpr double kChance = 1e-4;
  UnstatedLimits limits;
  if (!any_refused_) return limits;
  const Deck deck(deck_);
  for (const auto& [index, ran] : std::exchange(unread_, {})) {
    const Case c = deck.at(index);
    // A backend may reject an invalid call before it looks at its limits.
    if (const Ruling ruling = reference::resolve(c.call); ruling.valid() && admit(backend_, c, ruling).refusal.empty())
      seen_[ordinal(c.call.op)].push_back({features_of(backend_, c), ran});
  }
  for (size_t op = 0; op < limits.size(); ++op) {
    const std::vector<Seen>& seen = seen_[op];
    const auto count = [&](const auto& holds) { return static_cast<double>(std::ranges::count_if(seen, holds)); };
    const double ran = count([](const Seen& one) { return one.ran; });
    if (ran == 0) continue;
    Features& needed = limits[op].needed.set();
    for (const Seen& one : seen) {
      if (one.ran) needed &= one.features;
    }
    for (size_t feature = 0; feature < kFeatureCount; ++feature) {
      if (!needed[feature]) continue;
      const double share =
          count([&](const Seen& one) { return one.features[feature]; }) / static_cast<double>(seen.size());
      needed[feature] = std::pow(share, ran) < kChance;
    }
    limits[op].taken = ran / count([&](const Seen& one) { return includes(one.features, needed); });
  }
  return limits;
}

}  // namespace slicecheck
