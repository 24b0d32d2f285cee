#include "harness/gate/assessment.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

#include "harness/base/text.h"
#include "harness/execute/judge.h"

namespace slicecheck {
namespace {

// A file holds what it holds, so its cases may all be known faults, or all be empty. Generated ones may not.
bool shows_nothing(const Results& results, const Reach& reach, uint64_t valid, uint64_t with_elements) {
  if (results.from_files()) return reach.passed == 0 && reach.judged < valid;
  return (valid > 0 && reach.passed == 0) || (with_elements > 0 && reach.passed_with_elements == 0);
}

std::string none_passed(std::string_view who, const Reach& reach, uint64_t valid, std::string_view what) {
  if (reach.passed > 0) return fmt::format("{} passed no valid {} that has elements", who, what);
  return fmt::format("{} passed none of the {} valid {}s", who, grouped(valid), what);
}

// Of one backend that was named, or of the default ones together.
void add_reach_gaps(const Results& results, std::span<const BackendResults> backends, std::vector<Gap>& gaps) {
  const std::string name = results.named ? backends.front().name : "", who = results.named ? name : "the backends";
  const auto ran = [](const BackendResults& backend) {
    return backend.tally.all.ran() + backend.tally.all.not_judged > 0;
  };
  if (std::ranges::none_of(backends, ran)) return gaps.push_back({name, who + " ran no case"});
  const auto is_valid = [&](size_t op) { return backends.front().tally.by_op[op].valid > 0; };
  const auto is_declared = [&](size_t op) {
    return std::ranges::any_of(backends, [&](const BackendResults& backend) {
      return backend.info.capabilities.targets(static_cast<Op>(op)).any();
    });
  };
  const auto ops = std::views::iota(size_t{0}, kOpCount);
  // An op that it does not have is held against it only if there was nothing else for it to do.
  const bool has_work = std::ranges::any_of(ops, [&](size_t op) { return is_valid(op) && is_declared(op); });
  const bool leaves_modes_out = std::ranges::any_of(backends, [](const BackendResults& backend) {
    return chosen_modes(backend.info.modes, backend.invocation.modes) != chosen_modes(backend.info.modes, {});
  });
  for (const size_t op : ops) {
    const Tally& tally = backends.front().tally;
    Reach reach;
    for (const BackendResults& backend : backends) reach += backend.tally.reach[op].in_any_mode;
    // The op may belong to those modes. A named mode that shows nothing at all has a gap of its own.
    if (leaves_modes_out && reach.judged == 0 && !results.scope.op) continue;
    if ((is_declared(op) || !has_work) &&
        shows_nothing(results, reach, tally.by_op[op].valid, tally.reach[op].with_elements))
      gaps.push_back({name, none_passed(who, reach, tally.by_op[op].valid, reference::kOpNames[op])});
  }
}

void add_mode_gaps(const Results& results, const BackendResults& backend, std::vector<Gap>& gaps) {
  uint64_t with_elements = 0;
  for (const OpReach& of_op : backend.tally.reach) with_elements += of_op.with_elements;
  for (size_t mode = 0; mode < backend.info.modes.size(); ++mode) {
    const std::string& name = backend.info.modes[mode];
    const Reach reach = backend.tally.reach_of(mode);
    if (std::ranges::count(backend.invocation.modes, name) > 0 &&
        shows_nothing(results, reach, backend.tally.all.valid, with_elements))
      gaps.push_back({backend.name, none_passed(fmt::format("the mode {} of {}", name, backend.name), reach,
                                                backend.tally.all.valid, "case")});
  }
}

void add_own_gaps(const BackendResults& backend, std::vector<Gap>& gaps) {
  if (!backend.lost.empty())
    gaps.push_back({backend.name, fmt::format("{} could not be started again: {}", backend.name, backend.lost)});
  for (const auto& [reason, count] : backend.tally.not_judged_by_reason)
    gaps.push_back({backend.name, fmt::format("{} of {} {} not judged: {}", cases_text(count), backend.name,
                                              count == 1 ? "was" : "were", reason)});
  for (const std::string& text : backend.shortfalls) gaps.push_back({backend.name, text});
}

}  // namespace

Assessment assess(const Results& results) {
  Assessment assessment;
  std::vector<Gap>& gaps = assessment.gaps;
  // One shard may well have no case for a backend. That is for `merge` to judge.
  const bool is_whole =
      !results.interrupted && results.stopped.empty() && (!results.shard || results.shard->count == 1);
  if (results.interrupted)
    gaps.push_back({"", "a signal ended the run, which says nothing of the cases that it did not reach"});
  if (!results.stopped.empty()) gaps.push_back({"", "the run did not get to its end: " + results.stopped});
  if (is_whole && results.set && !results.covers_set())
    gaps.push_back({"", fmt::format("the run ended before its set of {} did", cases_text(results.set->size))});
  for (const auto& [name, why] : results.not_loaded)
    gaps.push_back({name, fmt::format("the backend {} did not load: {}", name, why)});
  if (is_whole && !results.named && !results.backends.empty()) add_reach_gaps(results, results.backends, gaps);
  bool failed = false;
  for (const BackendResults& backend : results.backends) {
    failed |= has_failed(backend);
    add_own_gaps(backend, gaps);
    if (is_whole && results.named) add_reach_gaps(results, std::span(&backend, 1), gaps);
    if (is_whole) add_mode_gaps(results, backend, gaps);
  }
  assessment.state = failed         ? Assessment::State::kFailed
                     : gaps.empty() ? Assessment::State::kPassed
                                    : Assessment::State::kIncomplete;
  return assessment;
}

std::vector<std::string> idle_modes(const BackendResults& backend) {
  std::vector<std::string> idle;
  if (backend.info.modes.empty() || backend.tally.all.valid == 0) return idle;
  for (const int mode : members_of(chosen_modes(backend.info.modes, backend.invocation.modes))) {
    if (backend.tally.reach_of(mode).judged == 0) idle.push_back(backend.info.modes[mode]);
  }
  return idle;
}

bool is_clearly_less(Share one, Share other) {
  if (one.whole == 0 || other.whole == 0) return false;
  const auto n = static_cast<double>(one.whole), m = static_cast<double>(other.whole);
  const double less = static_cast<double>(one.part) / n, more = static_cast<double>(other.part) / m;
  const double both = (less * n + more * m) / (n + m);
  return more - less > std::max(more / 50, 5 * std::sqrt(both * (1 - both) * (1 / n + 1 / m)));
}

}  // namespace slicecheck
