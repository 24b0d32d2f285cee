#include "harness/campaign/shards.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "harness/base/input_error.h"
#include "harness/generate/shrink.h"

namespace slicecheck {
namespace {

// Given in case order. A known fault, a changed pin and a new fault are kept apart, as the gate had them.
void add_finding(std::vector<Finding>& findings, Finding next) {
  const auto same = std::ranges::find_if(findings, [&](const Finding& kept) {
    return (kept.waiver ? kept.waiver->id : "") == (next.waiver ? next.waiver->id : "") && same_fault(kept, next);
  });
  if (same == findings.end()) return findings.push_back(std::move(next));
  if (next.pinned.empty()) same->take_in(std::move(next));  // every shard tries the same pins
}

struct Named {
  std::string path;
  Results results;
};

void check_same_run(const Named& first, const Named& other) {
  const Results::Shard &one = *first.results.shard, &two = *other.results.shard;
  const auto refuse = [&](std::string_view what, const auto& its, const auto& firsts) {
    throw InputError(fmt::format("{} is from another run than {}: they differ in {} ({} and {})", other.path,
                                 first.path, what, its, firsts));
  };
  if (two.count != one.count) refuse("the number of shards", two.count, one.count);
  const auto [firsts, its] = std::ranges::mismatch(one.run, two.run);
  if (firsts != one.run.end() && its != two.run.end()) refuse(its->first, its->second, firsts->second);
}

std::map<uint64_t, Named> read_all(const std::vector<std::string>& paths) {
  std::map<uint64_t, Named> shards;
  for (const std::string& path : paths) {
    Named shard{path, read_shard(path)};
    const auto [number, count, run] = *shard.results.shard;
    const auto refuse = [&](const std::string& why) {
      throw InputError(fmt::format("{}: shard {}/{} {}; run it again", path, number, count, why));
    };
    if (shard.results.interrupted) refuse("was interrupted");
    if (!shard.results.stopped.empty()) refuse("did not get to its end: " + shard.results.stopped);
    if (!shards.empty()) check_same_run(shards.begin()->second, shard);
    if (const auto [place, is_new] = shards.try_emplace(number, std::move(shard)); !is_new)
      throw InputError(fmt::format("shard {}/{} is repeated: {} and {}", number, count, place->second.path, path));
  }
  const uint64_t count = shards.begin()->second.results.shard->count;
  std::vector<std::string> missing;
  for (uint64_t number = 1; number <= count && missing.size() < 20; ++number) {
    if (!shards.contains(number)) missing.push_back(fmt::format("{}/{}", number, count));
  }
  if (!missing.empty()) {
    throw InputError(fmt::format("{} of {} shards {} missing: {}{}", count - shards.size(), count,
                                 missing.size() == 1 ? "is" : "are", fmt::join(missing, ", "),
                                 missing.size() < count - shards.size() ? " and more" : ""));
  }
  return shards;
}

// Also makes the shard's `first_at` count from the start of the whole run.
void add_totals(Results& whole, Results& shard) {
  whole.seconds = std::max(whole.seconds, shard.seconds);
  for (size_t rank = 0; rank < whole.slices_by_rank.size(); ++rank) {
    whole.slices_by_rank[rank].valid += shard.slices_by_rank[rank].valid;
    whole.slices_by_rank[rank].non_empty += shard.slices_by_rank[rank].non_empty;
  }
  for (const auto& [label, own] : shard.disagreements) {
    Disagreement& all = whole.disagreements[label];
    const uint64_t count = all.count + own.count;
    if (all.count == 0 || complexity(own.simplest) < complexity(all.simplest)) all = own;
    all.count = count;
  }
  for (size_t i = 0; i < whole.backends.size(); ++i) {
    BackendResults &all = whole.backends[i], &own = shard.backends.at(i);
    for (Finding& finding : own.findings) finding.first_at += all.tally.all.ran();
    all.changed_pins = std::max(all.changed_pins, own.changed_pins);
    if (all.lost.empty()) all.lost = own.lost;
    if (all.shortfalls.empty()) all.shortfalls = own.shortfalls;
    all.tally += own.tally;
    all.search.take_in(own.search);
    std::erase_if(all.fixed, [&](const Fixed& fixed) {
      return std::ranges::none_of(own.fixed, [&](const Fixed& other) { return other.waiver.id == fixed.waiver.id; });
    });
  }
}

}  // namespace

Results merge_shards(const std::vector<std::string>& paths) {
  std::map<uint64_t, Named> shards = read_all(paths);
  Results whole = shards.at(1).results;
  whole.shard.reset();
  if (whole.timed) whole.cases_id = 0;
  for (auto& [number, shard] : shards) {
    if (number > 1) add_totals(whole, shard.results);
    if (number > 1 && whole.from_files()) whole.cases_id += shard.results.cases_id;
  }
  for (size_t i = 0; i < whole.backends.size(); ++i) {
    std::vector<Finding>& findings = whole.backends[i].findings = {};
    for (auto& [number, shard] : shards) {
      for (Finding& finding : shard.results.backends[i].findings) add_finding(findings, std::move(finding));
    }
    std::ranges::stable_sort(findings, {}, &Finding::first_at);
  }
  return whole;
}

}  // namespace slicecheck
