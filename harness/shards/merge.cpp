#include "harness/shards/merge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "harness/cases/input_error.h"
#include "harness/generate/complexity.h"
#include "harness/shards/shard_state.h"
#include "harness/triage/population.h"
#include "harness/triage/prober.h"

namespace slicecheck {
namespace {

// The findings of one backend over all shards, given in case order.
class Regrouping {
 public:
  Regrouping(const Results& run, const BackendResults& backend)
      : population_(run.deck, backend.info.capabilities), cases_(run.seed || run.set ? run.counts().cases() : 0) {
    population_.keep_within(backend.limits);
  }

  void add(Finding finding, uint64_t shard) {
    Group* best = nullptr;
    double best_likeness = 0;
    for (Group& group : groups_) {
      const double own = likeness(group, finding, shard);
      if (own <= best_likeness) continue;
      best = &group;
      best_likeness = own;
    }
    if (best == nullptr) {
      groups_.push_back({std::move(finding), shard, shard});
      return;
    }
    best->last_shard = shard;
    Finding& kept = best->finding;
    // A single run shrinks only a fault's first few cases, so a later witness has to be much smaller to count.
    const int64_t most = kept.count < 4 ? size_of(kept.witness) - 1 : size_of(kept.witness) / 2;
    if (finding.confirmed && (!kept.confirmed || size_of(finding.witness) <= most)) std::swap(kept, finding);
    kept.features &= finding.features;
    kept.count_in(finding);
  }

  std::vector<Finding> findings() {
    std::vector<Finding> findings;
    for (Group& group : groups_) {
      Finding& finding = findings.emplace_back(std::move(group.finding));
      if (finding.condition && !finding.stateful)
        finding.condition = population_.words(finding.witness.call.op, finding.features);
    }
    std::ranges::stable_sort(findings, {}, &Finding::first_at);
    return findings;
  }

 private:
  struct Group {
    Finding finding;
    uint64_t first_shard, last_shard;
  };

  // 0 if they are two faults. Up to 1, it is how much of what the wider condition says is left when they are joined.
  double likeness(const Group& group, const Finding& next, uint64_t shard) {
    constexpr double kSame = 3, kExplained = 2, kLeastKept = 0.5;
    const Finding& kept = group.finding;
    const auto hangs = [](const Finding& finding) { return finding.outcome.verdict == Verdict::kTimeout; };
    if (kept.waiver != nullptr || next.waiver != nullptr)
      return kept.waiver != nullptr && next.waiver != nullptr && kept.waiver->id == next.waiver->id ? kSame : 0;
    if (kept.against_reference || next.against_reference) return 0;
    if (kept.stateful || next.stateful) return kept.stateful == next.stateful ? kSame : 0;
    if (hangs(kept) || hangs(next)) return hangs(kept) == hangs(next) ? kSame : 0;

    const Op op = kept.witness.call.op;
    const bool reported = std::max(kept.outcome.symptom, next.outcome.symptom) >= kFirstReportedSymptom;
    const uint32_t modes = kept.extent.modes | kept.outcome.failed_modes;
    if (op != next.witness.call.op || (reported && kept.outcome.symptom != next.outcome.symptom) ||
        (modes & (next.extent.modes | next.outcome.failed_modes)) == 0)
      return 0;
    if (kept.witness.call == next.witness.call) return kSame;

    const auto bits = [&](const Features& condition) { return -std::log2(population_.share(op, condition)); };
    // A single run would have had the earlier condition by now, and counted these cases under it.
    if (group.first_shard < shard && (next.extent.verdicts & ~kept.extent.verdicts) == 0 &&
        bits(kept.features & next.extent.in_all) >= 0.8 * bits(kept.features))
      return kExplained;
    if (group.last_shard == shard) return 0;  // that shard could run them, and told them apart

    double own_bits = std::min(bits(kept.features), bits(next.features));
    if (cases_ > 0) {  // a condition cannot say more of a fault than its rarity does
      const double rate = static_cast<double>(kept.count + next.count) / static_cast<double>(cases_);
      own_bits = std::min(own_bits, -std::log2(rate / population_.share(op)));
    }
    const double part = (bits(kept.features & next.features) + 0.3) / std::max(own_bits, 0.3);
    if ((kept.extent.verdicts & next.extent.verdicts) == 0 && own_bits < 1) return 0;
    return part < kLeastKept ? 0 : std::min(part, 1.0);
  }

  Population population_;
  uint64_t cases_;  // 0 if they are from files
  std::vector<Group> groups_;
};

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
    if (!shards.empty()) check_same_run(shards.begin()->second, shard);
    const auto [number, count, run] = *shard.results.shard;
    if (shard.results.interrupted)
      throw InputError(fmt::format("{}: shard {}/{} was interrupted; run it again", path, number, count));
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
  whole.waivers.insert(whole.waivers.end(), shard.waivers.begin(), shard.waivers.end());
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
    if (all.tally.all.findings + all.tally.all.known == 0) all.limits = own.limits;
    all.tally += own.tally;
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
  for (auto& [number, shard] : shards) {
    if (number > 1) add_totals(whole, shard.results);
  }
  for (size_t i = 0; i < whole.backends.size(); ++i) {
    Regrouping regrouping(whole, whole.backends[i]);
    for (auto& [number, shard] : shards) {
      for (Finding& finding : shard.results.backends[i].findings) regrouping.add(std::move(finding), number);
    }
    whole.backends[i].findings = regrouping.findings();
  }
  return whole;
}

}  // namespace slicecheck
