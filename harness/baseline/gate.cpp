#include "harness/baseline/gate.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "harness/baseline/survey.h"
#include "harness/cases/fingerprint.h"
#include "harness/cases/json.h"
#include "harness/triage/investigator.h"

namespace slicecheck {
namespace {

using Reach = BaselineEntry::Reach;

// A survey may meet faults that the run did not. Each gets its own waiver, up to so many for each of the run's.
constexpr size_t kMostStrays = 4;

bool has(const std::vector<std::string>& list, const std::string& name) { return std::ranges::count(list, name) > 0; }

// The case, shrunk clear of all the waivers so far. Nothing if one of them covers it, or it does not fail again.
std::optional<Finding> finding_from(Prober& prober, const Scope& scope, const Case& stray) {
  const Outcome seen = prober.confirm(stray);
  const Failure failure = prober.failure_of(stray, seen.verdict, seen.symptom, seen.mode);
  if (!is_finding(seen.verdict) || failure.waiver != nullptr) return std::nullopt;
  prober.begin(seen.side, false, 1U << seen.mode);
  Finding finding{.witness = Investigator(prober, scope, failure).shrink(stray, true), .confirmed = true};
  finding.outcome = prober.confirm(finding.witness);
  if (!is_finding(finding.outcome.verdict)) return std::nullopt;
  finding.features = features_of(prober.info().capabilities, stray);
  finding.extent.add(finding.features, seen.verdict, seen.mode);
  return finding;
}

}  // namespace

std::string portable_name(const std::string& backend) {
  const size_t colon = backend.find(':');
  if (colon == std::string::npos) return backend;
  return backend.substr(0, colon + 1) + std::filesystem::path(backend.substr(colon + 1)).filename().string();
}

Gate::Gate(Baseline& baseline, std::string name, WorkerSpec spec, BackendInfo info, Worker& worker)
    : baseline_(baseline), name_(std::move(name)), spec_(std::move(spec)), info_(std::move(info)) {
  for (const BaselineEntry& entry : baseline_) {
    if (entry.backend == name_ || entry.backend == spec_.name)
      (is_fixed(entry, worker) ? fixed_ : standing_).push_back(&entry);
  }
  spec_.waiver_for = [this](const Case& c, Verdict verdict, uint16_t /*symptom*/, int mode) {
    const BaselineEntry* entry = entry_for(c, verdict, mode);
    return entry != nullptr ? &entry->waiver : nullptr;
  };
}

// A witness that passes shows nothing if --mode has left out a mode in which it failed.
bool Gate::is_fixed(const BaselineEntry& entry, Worker& worker) const {
  const auto is_left_out = [&](const std::string& mode) {
    return (entry.modes.empty() || has(entry.modes, mode)) && !has(spec_.modes, mode);
  };
  const bool some_modes = std::ranges::find_first_of(info_.modes, spec_.modes) != info_.modes.end();
  if (entry.flaky || (some_modes && std::ranges::any_of(info_.modes, is_left_out))) return false;
  uint32_t modes = entry.modes.empty() ? kAllModes : 0;
  for (size_t mode = 0; mode < info_.modes.size(); ++mode)
    modes |= has(entry.modes, info_.modes[mode]) ? 1U << mode : 0;
  if (modes == 0) return false;
  const bool hangs = (entry.verdicts >> ordinal(Verdict::kTimeout) & 1U) != 0;
  const Verdict verdict = worker.examine(entry.witness, spec_.timeout_seconds / (hangs ? 10 : 1), modes).verdict;
  worker.stop();
  return verdict == Verdict::kPass || verdict == Verdict::kUnspecified;
}

const BaselineEntry* Gate::entry_for(const Case& c, Verdict verdict, int mode) const {
  std::optional<Phrases> phrases;
  for (const BaselineEntry* entry : standing_) {
    const bool in_mode =
        entry->modes.empty() || (mode < std::ssize(info_.modes) && has(entry->modes, info_.modes[mode]));
    if (entry->reach != Reach::kByCondition || entry->witness.call.op != c.call.op || !in_mode ||
        (entry->verdicts >> ordinal(verdict) & 1U) == 0)
      continue;
    if (!phrases) phrases = phrases_of(features_of(info_.capabilities, c));
    if (meets(*phrases, entry->condition)) return entry;
  }
  return nullptr;
}

const Waiver* Gate::waiver_of(const Finding& finding) const {
  if (finding.waiver != nullptr) return finding.waiver;
  for (const BaselineEntry* entry : standing_) {
    const bool is_witness = entry->reach == Reach::kWitness && entry->witness.call == finding.witness.call &&
                            entry->witness.expect == finding.witness.expect;
    if (finding.stateful ? entry->reach == Reach::kStateful : finding.against_reference && is_witness)
      return &entry->waiver;
  }
  const BaselineEntry* culprit = finding.stateful ? culprit_behind(finding) : nullptr;
  return culprit != nullptr ? &culprit->waiver : nullptr;
}

// A waived fault that damages memory shows in later calls too: after one of its own, or as a crash that does not
// repeat.
const BaselineEntry* Gate::culprit_behind(const Finding& finding) const {
  constexpr uint32_t kStraying = 1U << ordinal(Verdict::kCrash) | 1U << ordinal(Verdict::kOutOfBounds);
  const bool lone_crash = !finding.confirmed && finding.outcome.verdict == Verdict::kCrash;
  for (const BaselineEntry* entry : standing_) {
    const auto is_its = [&](const Case& c) {
      return c.call.op == entry->witness.call.op &&
             meets(phrases_of(features_of(info_.capabilities, c)), entry->condition);
    };
    if (entry->reach == Reach::kByCondition && (entry->verdicts & kStraying) != 0 &&
        (lone_crash || is_its(finding.witness) || std::ranges::any_of(finding.witness.earlier, is_its)))
      return entry;
  }
  return nullptr;
}

std::vector<Fixed> Gate::fixed() const {
  std::vector<Fixed> fixed(fixed_.size());
  std::ranges::transform(fixed_, fixed.begin(),
                         [](const BaselineEntry* entry) { return Fixed{entry->waiver, entry->witness}; });
  return fixed;
}

// A backend's waivers stay together in the file.
const BaselineEntry& Gate::add(BaselineEntry entry, const Finding& finding, uint32_t modes) {
  entry.backend = name_;
  entry.version = info_.version;
  for (size_t mode = 0; mode < info_.modes.size(); ++mode) {
    if ((modes >> mode & 1U) != 0) entry.modes.push_back(info_.modes[mode]);
  }
  entry.witness = finding.witness;
  entry.witness.labels.reset();
  if (!finding.against_reference) entry.witness.expect.reset();
  entry.flaky = !finding.confirmed;
  entry.waiver.text = entry.when_text();
  const auto is_taken = [&](const BaselineEntry& other) { return other.waiver.id == entry.waiver.id; };
  uint64_t hash = 0;
  do {
    hash = fingerprint(name_ + case_text(entry.witness), hash);
    entry.waiver.id = fmt::format("{}-{:06x}", name(finding.outcome.verdict), hash >> 40U);
  } while (std::ranges::any_of(baseline_, is_taken));
  const auto last = std::ranges::find(baseline_.rbegin(), baseline_.rend(), name_, &BaselineEntry::backend);
  const auto place = last == baseline_.rend() ? baseline_.end() : last.base();
  return *standing_.emplace_back(&*baseline_.insert(place, std::move(entry)));
}

// All the findings are of one op.
void Gate::add_by_condition(std::vector<Finding> findings, const DeckSpec& deck, const UnstatedLimits& limits,
                            std::vector<std::string>& changes) {
  if (findings.empty()) return;
  const Op op = findings.front().witness.call.op;
  const Pool pool(deck, info_.capabilities, op, limits[ordinal(op)]);
  Prober prober(spec_, info_);
  // Those of the standing waivers, and then one for each finding, which is a first guess until its survey.
  std::vector<Condition> conditions;
  for (const BaselineEntry* entry : standing_) {
    if (entry->reach == Reach::kByCondition && entry->witness.call.op == op) conditions.push_back(entry->condition);
  }
  const size_t first = conditions.size(), most = findings.size() * (1 + kMostStrays);
  for (const Finding& finding : findings)
    conditions.push_back(pool.narrowest(shared_phrases(finding, info_.capabilities)));

  std::vector<Case> strays;
  for (size_t i = 0; i < findings.size(); ++i) {
    // Inside a condition that covers its own witness, there is no keeping clear.
    const Phrases own = phrases_of(features_of(info_.capabilities, findings[i].witness));
    std::vector<Condition> others = conditions;
    std::erase_if(others, [&](const Condition& other) { return meets(own, other); });
    const Surveyed found = survey(prober, pool, findings[i], [&](const Phrases& phrases) {
      return std::ranges::any_of(others, [&](const Condition& other) { return meets(phrases, other); });
    });
    conditions[first + i] = found.condition;
    const BaselineEntry& entry =
        add({.verdicts = found.verdicts, .condition = found.condition}, findings[i], found.modes);
    const size_t covered = pool.count(found.condition);
    changes.push_back(
        fmt::format("added {} of {}: {} ({:.2f}% of random {}s)", entry.waiver.id, name_, entry.waiver.text,
                    100.0 * static_cast<double>(covered) / static_cast<double>(std::max<size_t>(pool.size(), 1)),
                    reference::kOpNames[ordinal(op)]));

    strays.insert(strays.end(), found.strays.begin(), found.strays.end());
    for (; i + 1 == findings.size() && findings.size() < most && !strays.empty(); strays.pop_back()) {
      if (std::optional<Finding> finding = finding_from(prober, deck.scope, strays.back())) {
        findings.push_back(*std::move(finding));
        conditions.push_back(pool.narrowest(shared_phrases(findings.back(), info_.capabilities)));
      }
    }
  }
}

std::vector<std::string> Gate::update(const std::vector<Finding>& findings, const DeckSpec& deck,
                                      const UnstatedLimits& limits) {
  std::vector<std::string> changes;
  for (const BaselineEntry* entry : std::exchange(fixed_, {})) {
    changes.push_back(fmt::format("removed {} of {}: it is fixed", entry->waiver.id, name_));
    baseline_.remove_if([&](const BaselineEntry& other) { return &other == entry; });
  }
  std::array<std::vector<Finding>, reference::kOpNames.size()> by_op;
  for (const Finding& finding : findings) {
    if (waiver_of(finding) != nullptr) continue;
    if (!finding.stateful && !finding.against_reference) {
      by_op[ordinal(finding.witness.call.op)].push_back(finding);
      continue;
    }
    const BaselineEntry& entry =
        add({.verdicts = finding.extent.verdicts, .reach = finding.stateful ? Reach::kStateful : Reach::kWitness},
            finding, 0);
    changes.push_back(fmt::format("added {} of {}: {}", entry.waiver.id, name_, entry.waiver.text));
  }
  for (std::vector<Finding>& of_op : by_op) add_by_condition(std::move(of_op), deck, limits, changes);
  return changes;
}

}  // namespace slicecheck
