#include "harness/report/overview.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/report/finding_text.h"

namespace slicecheck {

Overview::Overview(const Results& results) : Assessment(assess(results)) {
  for (const BackendResults& backend : results.backends) {
    for (const Finding& finding : backend.findings) (finding.waiver ? known : findings).push_back({backend, finding});
    fixed += backend.fixed.size();
  }
  const auto idle = static_cast<size_t>(std::ranges::count_if(results.backends, ran_nothing));
  constexpr std::array kStates{"Passed", "Failed", "Incomplete"};
  headline = fmt::format("{}: {}", kStates.at(ordinal(state)), counted(findings.size(), "finding"));
  if (!known.empty()) headline += fmt::format(", {} known", known.size());
  if (fixed > 0) headline += fmt::format(", {} fixed", fixed);
  if (idle > 0) headline += fmt::format(", {} ran no case", counted(idle, "backend"));
  if (!results.not_loaded.empty())
    headline += fmt::format(", {} did not load", counted(results.not_loaded.size(), "backend"));
  if (results.interrupted) headline += ", interrupted";
  if (!results.interrupted && state == State::kFailed && !gaps.empty()) headline += ", incomplete";

  extent = fmt::format("{} ({} valid) in {:.1f} s", cases_text(results.counts().cases()),
                       grouped(results.counts().valid), results.seconds);
  if (results.seed) extent += fmt::format(", seed {}", *results.seed);
  if (results.covers_set()) extent += ", the whole set";
  if (results.shard) extent += fmt::format(", shard {} of {}", results.shard->number, results.shard->count);
}

std::vector<Gap> Overview::gaps_of(const std::string& backend) const {
  std::vector<Gap> own;
  std::ranges::copy_if(gaps, std::back_inserter(own),
                       [&](const Gap& gap) { return gap.backend.empty() || gap.backend == backend; });
  return own;
}

std::string idle_modes_text(const BackendResults& backend) {
  const std::vector<std::string> idle = idle_modes(backend);
  return idle.empty() || ran_nothing(backend) ? ""
                                              : fmt::format("{} ran no valid case in the mode{} {}", backend.name,
                                                            idle.size() == 1 ? "" : "s", fmt::join(idle, ", "));
}

std::string standing_text(const BackendResults& backend, const Overview& overview) {
  const auto findings = static_cast<size_t>(
      std::ranges::count_if(backend.findings, [](const Finding& finding) { return !finding.waiver; }));
  if (findings > 0) return counted(findings, "finding");
  if (ran_nothing(backend)) return "ran no case";
  if (!overview.gaps_of(backend.name).empty()) return "incomplete";
  return backend.findings.empty() ? "conforms" : "known faults only";
}

std::string counts_text(const Counts& counts) {
  std::vector<std::string> parts;
  for (const auto& [caption, count] : kCountColumns) {
    if (counts.*count > 0) parts.push_back(fmt::format("{} {}", grouped(counts.*count), caption));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string unwaived_text(const Overview::Entry& entry) {
  Finding finding = entry.finding;
  finding.waiver.reset();
  return finding_text(entry.backend, finding);
}

}  // namespace slicecheck
