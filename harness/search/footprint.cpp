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
      if (entry.count >= 3) loops.emplace_back(signal_of(entry.site, 4), entry.count);
      continue;
    }
    comparisons.push_back({signal_of(entry.site, 0), entry.left, entry.right, entry.bytes});
    for (const uint8_t seen : {TraceEntry::kBelow, TraceEntry::kEqual, TraceEntry::kAbove}) {
      if ((entry.seen & seen) != 0) signals.push_back(signal_of(entry.site, seen));
    }
  }
  std::ranges::sort(signals);
  std::ranges::sort(comparisons, {}, &Comparison::site);
  std::ranges::sort(loops);
}

std::vector<Signal> Footprint::differences(const Footprint& other) const {
  std::vector<Signal> differing;
  std::ranges::set_symmetric_difference(signals, other.signals, std::back_inserter(differing));
  auto theirs = other.loops.begin();
  for (const auto& [loop, turns] : loops) {
    while (theirs != other.loops.end() && theirs->first < loop) ++theirs;
    if (theirs != other.loops.end() && theirs->first == loop && theirs->second != turns) differing.push_back(loop);
  }
  return differing;
}

const Footprint::Comparison* Footprint::comparison(Signal signal) const {
  const auto found = std::ranges::lower_bound(comparisons, site_of(signal), {}, &Comparison::site);
  return found != comparisons.end() && found->site == site_of(signal) ? &*found : nullptr;
}

}  // namespace slicecheck
