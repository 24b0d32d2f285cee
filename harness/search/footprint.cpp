#include "harness/search/footprint.h"

#include <algorithm>

#include "harness/generate/rng.h"

namespace slicecheck {

Footprint::Footprint(uint64_t paths, std::span<const TraceEntry> trace) {
  for (uint64_t path = 0; path < 64; ++path) {
    if ((paths >> path & 1U) != 0) signals.push_back(signal_of(mix(~path), 0));
  }
  for (const TraceEntry& entry : trace) {
    if (entry.seen == 0) {
      // A loop's second and third turns are where a tile or a double buffer is first full.
      for (uint32_t least = 1; least <= std::min(entry.count, 3U); ++least) signals.push_back(signal_of(entry.site, least));
      continue;
    }
    comparisons.push_back({signal_of(entry.site, 0), entry.left, entry.right, entry.bytes});
    for (const uint8_t seen : {TraceEntry::kBelow, TraceEntry::kEqual, TraceEntry::kAbove}) {
      if ((entry.seen & seen) != 0) signals.push_back(signal_of(entry.site, seen));
    }
  }
  std::ranges::sort(signals);
  std::ranges::sort(comparisons, {}, &Comparison::site);
}

const Footprint::Comparison* Footprint::comparison(Signal signal) const {
  const auto found = std::ranges::lower_bound(comparisons, site_of(signal), {}, &Comparison::site);
  return found != comparisons.end() && found->site == site_of(signal) ? &*found : nullptr;
}

}  // namespace slicecheck
