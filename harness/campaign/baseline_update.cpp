#include "harness/campaign/baseline_update.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include <set>
#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/campaign/support.h"
#include "harness/campaign/waiver_learner.h"
#include "harness/casefile/case_json.h"
#include "harness/casefile/fingerprint.h"
#include "harness/gate/assessment.h"
#include "harness/gate/baseline.h"
#include "harness/worker/interrupt.h"

namespace slicecheck {
namespace {

// Makes one backend's changes to a baseline.
class Updater {
 public:
  Updater(BackendRun& backend_run, const Results& results, Baseline& baseline, std::vector<std::string>& changes)
      : backend_run_(backend_run),
        subject_(backend_run.subject()),
        results_(results),
        baseline_(baseline),
        changes_(changes),
        learner_(backend_run, results.sequence),
        pinner_(subject_) {}

  // Returns whether each finding has got a waiver.
  bool update(bool is_complete) {
    remove_lapsed();
    const size_t first_new = subject_.waivers.size();
    for (Waiver& waiver : learner_.learn()) add(std::move(waiver));
    for (size_t i = 0; i < subject_.waivers.size(); ++i) {
      if (subject_.waivers[i].test == nullptr) store(subject_.waivers[i], i >= first_new);
    }
    for (const Op op : is_complete ? all_ops() : std::vector<Op>()) record_support(op);
    if (learner_.unwaived() > 0)
      changes_.push_back(fmt::format("no condition was found for {} of the findings of {}, so they have no waiver",
                                     learner_.unwaived(), subject_.baseline_name));
    return learner_.unwaived() == 0;
  }

 private:
  void remove_lapsed() {
    const PinTrial& trial = backend_run_.pins();
    for (const std::string& id : trial.lapsed) {
      std::erase_if(baseline_.waivers,
                    [&](const Waiver& waiver) { return subject_.answers_to(waiver.backend) && waiver.id == id; });
      const bool is_fixed = std::ranges::any_of(trial.fixed, [&](const Fixed& fixed) { return fixed.waiver.id == id; });
      changes_.push_back(fmt::format("removed {} of {}: {}", id, subject_.baseline_name,
                                     is_fixed ? "it is fixed" : "its witness no longer shows it"));
    }
  }

  void add(Waiver waiver) {
    waiver.backend = subject_.baseline_name;
    waiver.version = subject_.info.version;
    uint64_t hash = 0;
    do {
      hash = fingerprint(waiver.backend + case_text(waiver.witness), hash);
      waiver.id = fmt::format("{}-{:06x}", kVerdictNames.at(members_of(waiver.verdicts).front()), hash >> 40U);
    } while (std::ranges::count(subject_.waivers, waiver.id, &Waiver::id) > 0);
    const std::string share =
        waiver.condition.empty()
            ? ""
            : fmt::format(" ({:.2f}% of random {}s)", 100 * learner_.share(waiver), name(waiver.witness.call.op));
    changes_.push_back(fmt::format("added {} of {}: {}{}", waiver.id, waiver.backend, waiver.when_text(), share));
    subject_.waivers.push_back(std::move(waiver));
  }

  std::vector<Pin> first_pins(const Waiver& waiver) {
    const bool hangs = (waiver.verdicts >> ordinal(Verdict::kTimeout) & 1U) != 0;
    std::vector<Tried> cases = waiver.condition.empty() ? std::vector<Tried>() : learner_.cases_inside(waiver);
    // Each run tries the witness anyway. As a pin it also has its answer.
    for (const int mode : members_of(subject_.modes_named(waiver.modes) & subject_.modes())) {
      if (waiver.witness.earlier.empty() && waiver.verdicts >> ordinal(Verdict::kCrash) == 0)
        cases.insert(cases.begin(), {waiver.witness, {}, mode});
    }
    std::vector<Pin> pins;
    for (const Tried& tried : cases) {
      if (std::optional<Pin> pin = pinner_.pin(tried.c, tried.mode, hangs)) pins.push_back(*std::move(pin));
    }
    return pins;
  }

  // One that was written by hand, or in format 1, gets those that it has been seen to cover.
  void add_symptoms(Waiver& waiver) const {
    std::set<std::string> symptoms;
    for (const Finding& finding : backend_run_.results.findings) {
      if (finding.waiver && finding.waiver->id == waiver.id) symptoms.insert(finding.signature.symptom);
    }
    for (const Pin& pin : waiver.pins) {
      if ((waiver.verdicts >> ordinal(pin.verdict) & 1U) != 0) symptoms.insert(pin.symptom);
    }
    waiver.symptoms.assign(symptoms.begin(), symptoms.end());
  }

  // A backend's waivers stay together in the file.
  void store(Waiver waiver, bool is_new) {
    const Waiver before = waiver;
    if (waiver.pins.empty()) {
      waiver.pins = first_pins(waiver);
    } else if (pins_have_changed()) {
      waiver.pins = pinner_.pin_again(waiver.pins);
    }
    if (waiver.symptoms.empty()) add_symptoms(waiver);
    std::vector<Waiver>& all = baseline_.waivers;
    if (is_new) {
      const auto last = std::ranges::find(all.rbegin(), all.rend(), waiver.backend, &Waiver::backend);
      all.insert(last == all.rend() ? all.end() : last.base(), std::move(waiver));
    } else if (waiver != before) {
      changes_.push_back(fmt::format("pinned {} of {} anew", waiver.id, waiver.backend));
      std::ranges::replace(all, before, waiver);
    }
  }

  bool pins_have_changed() const {
    return backend_run_.results.changed_pins > 0 || !backend_run_.pins().shortfalls.empty();
  }

  std::vector<Pin> support_pins(Op op) {
    static const Phrase kValid = read_phrase("the call is valid");
    const std::vector<int> modes = members_of(subject_.modes());
    std::vector<Pin> pins;
    for (const int mode : modes) {
      std::vector<Tried> passed;
      for (const Passed& one : backend_run_.passed()) {
        if (one.c.call.op == op && (one.modes >> mode & 1U) != 0 && certain(one.sample.phrases)[kValid])
          passed.push_back({one.c, one.sample.phrases, mode});
      }
      std::vector<const Tried*> candidates(passed.size());
      std::ranges::transform(passed, candidates.begin(), [](const Tried& tried) { return &tried; });
      for (const Tried& tried :
           most_varied(candidates, std::max<size_t>((subject_.info.compiles ? 8 : 32) / modes.size(), 2))) {
        if (std::optional<Pin> pin = pinner_.pin(tried.c, mode)) pins.push_back(*std::move(pin));
      }
    }
    return pins;
  }

  // Counts differ with the seed, so a record stays until it is clearly out of date, or a run of all cases draws them
  // otherwise.
  void record_support(Op op) {
    Support now = support_of(subject_, results_, backend_run_.results.tally, op);
    const auto old = std::ranges::find_if(
        baseline_.support, [&](const Support& other) { return subject_.answers_to(other.backend) && other.op == op; });
    const Scope& scope = results_.scope;
    const bool is_of_all = results_.seed && results_.sequence.centres.calls.empty() && scope.dialects.all() &&
                           scope.dtypes.all() && subject_.modes() == subject_.modes_named({});
    if (old == baseline_.support.end()) {
      if (backend_run_.results.tally.reach[ordinal(op)].in_any_mode.judged == 0) return;
      now.pins = support_pins(op);
      baseline_.support.push_back(std::move(now));
    } else if ((is_of_all && now.valid > 0 && now.drawn != old->drawn) || !modes_with_less(now, *old).empty() ||
               !modes_with_less(*old, now).empty()) {
      now.pins = support_pins(op);
      *old = std::move(now);
    } else {
      std::vector<Pin> pins = pins_have_changed() ? pinner_.pin_again(old->pins) : old->pins;
      if (std::exchange(old->pins, pins) == pins) return;
    }
    changes_.push_back(fmt::format("recorded how much of {} {} runs", name(op), subject_.baseline_name));
  }

  BackendRun& backend_run_;
  GatedBackend& subject_;
  const Results& results_;
  Baseline& baseline_;
  std::vector<std::string>& changes_;
  WaiverLearner learner_;
  Pinner pinner_;
};

// Makes the changes from `before` to `after` in a list that another run may have changed too.
template <class Entry>
void apply_changes(const std::vector<Entry>& before, const std::vector<Entry>& after, std::vector<Entry>& current,
                   const auto& key) {
  if (current == before) return static_cast<void>(current = after);
  std::erase_if(current, [&](const Entry& entry) {
    return std::ranges::count(before, key(entry), key) > std::ranges::count(after, key(entry), key);
  });
  for (const Entry& entry : after) {
    if (std::ranges::count(before, entry) > 0) continue;
    const auto place = std::ranges::find(current, key(entry), key);
    (place == current.end() ? current.emplace_back() : *place) = entry;
  }
}

}  // namespace

BaselineUpdate update_baseline(const std::string& path, const Baseline& before, std::list<BackendRun>& backend_runs,
                               const Results& results) {
  const auto is_cut_short = [&] {
    return interrupt_count() > 0 || !results.stopped.empty() ||
           std::ranges::any_of(backend_runs, [](BackendRun& backend_run) {
             return !backend_run.subject().spec.health->lost().empty();
           });
  };
  if (!is_cut_short()) warn("updating " + path);
  Baseline after = before;
  std::vector<std::string> changes;
  BaselineUpdate update{.waives_all = true};
  const bool is_complete = assess(results).gaps.empty();
  for (BackendRun& backend_run : backend_runs) {
    if (!is_cut_short()) update.waives_all &= Updater(backend_run, results, after, changes).update(is_complete);
  }
  if (is_cut_short())
    return {printable(fmt::format("{}, so {} is as it was",
                                  interrupt_count() > 0 ? "interrupted" : "the run was cut short", path)) +
            "\n"};

  const Descriptor lock = lock_folder_of(path);
  const bool exists = std::filesystem::exists(path), writes = after != before || !exists;
  Baseline current = exists ? read_baseline(path) : before;
  apply_changes(before.waivers, after.waivers, current.waivers,
                [](const Waiver& waiver) { return std::pair(waiver.backend, waiver.id); });
  apply_changes(before.support, after.support, current.support,
                [](const Support& support) { return std::pair(support.backend, support.op); });
  if (writes) write_whole(path, baseline_text(current));
  changes.push_back(fmt::format("{} {} {}", path, writes ? "now has" : "is unchanged, with",
                                counted(current.waivers.size(), "waiver", "0")));
  for (const std::string& change : changes) update.text += printable(change) + "\n";
  return update;
}

}  // namespace slicecheck
