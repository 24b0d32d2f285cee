#include "harness/report/overview.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/report/finding_text.h"

namespace slicecheck {
namespace {

std::string counted(size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count == 0 ? "no" : grouped(count), thing, count == 1 ? "" : "s");
}

}  // namespace

Overview::Overview(const Results& results) {
  for (const BackendResults& backend : results.backends) {
    for (const Finding& finding : backend.findings)
      (finding.waiver != nullptr ? known : findings).push_back({backend, finding});
    fixed += backend.fixed.size();
  }
  // As for the exit status, fuzzing has no end to fall short of.
  if (results.interrupted && !results.seed) {
    cut_short = "The run was interrupted, and says nothing of the cases that it did not reach.";
  } else if (results.set && !results.shard && !results.covers_set()) {
    cut_short = fmt::format("The run ended before its set of {} did.", cases_text(results.set->size));
  }
  const auto idle = static_cast<size_t>(std::ranges::count_if(results.backends, ran_nothing));
  // A default backend may lack all that the options ask for, and one shard may have nothing for any backend.
  const bool whole = !results.shard || results.shard->count == 1;
  idle_is_error = whole && idle > 0 && results.named && !results.interrupted;
  if ((idle > 0 && whole) || !cut_short.empty()) state = State::kIncomplete;
  if (!findings.empty()) state = State::kFailed;

  constexpr std::array kStates{"Passed", "Failed", "Incomplete"};
  headline = fmt::format("{}: {}", kStates.at(ordinal(state)), counted(findings.size(), "finding"));
  if (!known.empty()) headline += fmt::format(", {} known", known.size());
  if (fixed > 0) headline += fmt::format(", {} fixed", fixed);
  if (idle > 0) headline += fmt::format(", {} ran no case", counted(idle, "backend"));
  if (results.interrupted) headline += ", interrupted";

  extent = fmt::format("{} ({} valid) in {:.1f} s", cases_text(results.counts().cases()),
                       grouped(results.counts().valid), results.seconds);
  if (results.seed) extent += fmt::format(", seed {}", *results.seed);
  if (results.covers_set()) extent += ", the whole set";
  if (results.shard) extent += fmt::format(", shard {} of {}", results.shard->number, results.shard->count);
}

std::string standing_text(const BackendResults& backend, const Overview& overview) {
  const auto findings = static_cast<size_t>(std::ranges::count(backend.findings, nullptr, &Finding::waiver));
  if (findings > 0) return counted(findings, "finding");
  if (ran_nothing(backend)) return "ran no case";
  if (!overview.cut_short.empty()) return "cut short";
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
  finding.waiver = nullptr;
  return finding_text(entry.backend, finding);
}

}  // namespace slicecheck
