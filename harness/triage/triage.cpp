#include "harness/triage/triage.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/execute/answer.h"
#include "harness/triage/history.h"

namespace slicecheck {
namespace {

// These bound the effort. A hit that they leave untried is never attributed to a finding that was tried.
constexpr int kMostInvestigations = 100;  // of one signature
constexpr int kMostThoroughMisses = 6, kTries = 4;
constexpr size_t kEnoughToGroup = 256, kMostKeptHits = 1024, kMostAudits = 12;

Finding as_met(const Hit& hit, Recurrence recurrence) {
  const Failure& failure = hit.failure;
  return {.signature = failure.signature,
          .witness = with_expect(hit.filed.c),
          .outcome = {.verdict = failure.signature.verdict,
                      .translated = failure.translated,
                      .mode = failure.mode,
                      .failed_modes = 1U << failure.mode},
          .recurrence = recurrence,
          .phrases = hit.phrases};
}

// Gives the finding its outcome, if the witness fails in a fresh worker as the signature says.
bool confirm(Prober& prober, Finding& finding, const Case& witness, const CallOptions& way) {
  const auto shows = [&](const Outcome& outcome) { return signature_of(witness, outcome) == finding.signature; };
  if (!prober.has_time_for_worker()) return false;
  Outcome outcome = prober.show(witness, way);
  if (!shows(outcome)) return false;
  CallOptions once = way;
  once.tries = 1;
  bool always = way.tries == 1;
  const bool is_cheap = !prober.is_slow() && !outcome.worker_died && witness.earlier.empty();
  for (int tries = 1; always && is_cheap && tries < kTries; ++tries)
    always = is_finding(prober.run(witness, once).verdict);
  for (const int mode : members_of(chosen_modes(prober.info().modes, prober.spec().modes))) {
    once.mode = mode;
    if (mode != way.mode && !prober.is_out_of_time() && shows(prober.run(witness, once)))
      outcome.failed_modes |= 1U << mode;
  }
  if (way.expects_hang && outcome.worker_died) {
    finding.waited_seconds = prober.seconds_to_show_hang(witness);
    outcome.evidence = {{"waited", fmt::format("{:g} s for the first call that hung, and {:.2g} s for this one",
                                               prober.spec().timeout_seconds, finding.waited_seconds)}};
  }
  finding.witness = with_expect(witness);
  finding.phrases = phrases_of(prober.info().capabilities, witness);
  finding.outcome = std::move(outcome);
  finding.recurrence = always ? Recurrence::kAlways : Recurrence::kSometimes;
  return true;
}

}  // namespace

Samples Triage::passed_beside(const Signature& signature, uint32_t modes) const {
  Samples samples;
  for (const Passed& passed : run_.passed()) {
    if (passed.c.call.op == signature.op && (passed.modes & modes) == modes &&
        could_show(signature.verdict, passed.sample.phrases))
      samples.push_back(&passed.sample);
  }
  return samples;
}

Fault* Triage::match(const Hit& hit, bool fails_alone) {
  for (Fault& fault : faults_) {
    const Finding& finding = fault.finding;
    if (fault.fails_alone == fails_alone && finding.recurrence != Recurrence::kUntried && finding.condition &&
        (fault.modes >> hit.failure.mode & 1U) != 0 && meets(hit.phrases, *finding.condition) &&
        finding.signature == hit.failure.signature)
      return &fault;
  }
  return nullptr;
}

// The cases of the other findings and of the waivers, leaving out those that the hit itself is among.
Investigator::Avoided Triage::other_faults(const Hit& hit, const Fault* own) const {
  std::vector<Condition> conditions;
  for (const Fault& fault : faults_) {
    const Finding& finding = fault.finding;
    if (&fault != own && fault.fails_alone && finding.condition && finding.signature == hit.failure.signature &&
        (fault.modes >> hit.failure.mode & 1U) != 0 && !meets(hit.phrases, *finding.condition))
      conditions.push_back(*finding.condition);
  }
  const bool avoids_waivers = run_.is_waived && !run_.is_waived(hit.filed.c, hit.phrases, hit.failure);
  return [this, conditions, avoids_waivers, failure = hit.failure](const Case& c, const Phrases& phrases) {
    return std::ranges::any_of(conditions, [&](const Condition& condition) { return meets(phrases, condition); }) ||
           (avoids_waivers && run_.is_waived(c, phrases, failure));
  };
}

// All data patterns, the run's own single call, and then several tries. Once a signature has often needed earlier
// calls, its hits get only the first of those.
std::optional<CallOptions> Triage::options_to_fail(const Hit& hit) {
  const Case alone{hit.filed.c.call, hit.filed.c.data};
  CallOptions close = options_of(hit.failure);
  close.may_hurry = true;
  const auto shows = [&](const Outcome& outcome) { return signature_of(alone, outcome) == hit.failure.signature; };
  int& misses = misses_[hit.failure.signature];
  if (shows(prober_->run_alone(alone, close))) return close;
  if (misses++ >= kMostThoroughMisses) return std::nullopt;
  CallOptions one_call = close, several = close;
  one_call.one_call = true;
  several.tries = prober_->info().compiles ? 2 : 2 * kTries;
  for (const CallOptions& way : {one_call, several}) {
    if (!shows(prober_->show(alone, way))) continue;
    --misses;
    return way;
  }
  return std::nullopt;
}

// The probes share a worker. If what they arrive at does not fail in a fresh one, that worker's state has misled them.
void Triage::investigate(const Hit& hit, CallOptions way, Fault* own) {
  const Case alone{hit.filed.c.call, hit.filed.c.data, {}, hit.filed.c.labels};
  if (hit.failure.repeat == Retry::kPassed) way.tries = std::max(way.tries, kTries);
  Fault fault{as_met(hit, Recurrence::kSometimes), way, true};
  Finding& finding = fault.finding;
  const Investigator::Avoided avoided = other_faults(hit, own);
  std::optional<Investigator> investigator;
  bool confirmed = false;
  do {
    investigator.emplace(*prober_, run_.scope, finding.signature, way, avoided);
    const Case witness = investigator->shrink(alone, hit.filed.origin.empty());
    if (own != nullptr && std::ranges::count(own->witnesses, witness.call) > 0)
      return own->shrunk_to_witness.push_back(hit.phrases);
    confirmed = confirm(*prober_, finding, witness, way);
  } while (!confirmed && !prober_->is_out_of_time() && prober_->distrust_worker());
  if (own != nullptr && !confirmed) return;
  if (!confirmed && !confirm(*prober_, finding, alone, way) && !prober_->has_time_for_worker())
    finding.recurrence = Recurrence::kUntried;
  investigator->try_neighbours(finding.witness);
  fault.samples = investigator->take_samples();
  fault.modes = finding.outcome.failed_modes;
  fault.witnesses = {finding.witness.call};
  fault.of_witnesses = certain(finding.phrases);
  fault.audited = {hit.index};
  fault.shrunk_to_witness = {hit.phrases};
  // A search that was cut short has not learnt what the fault needs, so its condition takes in no other hit.
  if (!prober_->is_out_of_time()) finding.condition = learn_condition(fault.of_witnesses, pointers_to(fault.samples));
  if (finding.condition || own == nullptr) take_in(std::move(fault));
}

// Neighbours of one witness may fail by another fault, and so widen its condition. Each is therefore first narrowed to
// leave out the other's witness, and only then are the two weighed as one.
void Triage::take_in(Fault fault) {
  for (Fault& other : faults_) {
    if (!other.is_rival_of(fault) || other.finding.witness.call == fault.finding.witness.call) continue;
    const bool claims_it = meets(fault.finding.phrases, *other.finding.condition);
    if (meets(other.finding.phrases, *fault.finding.condition)) keep_apart(fault, other, faults_);
    if (!claims_it) continue;
    keep_apart(other, fault, faults_);
    std::ranges::move(other.release(), std::back_inserter(waiting_));
  }
  for (auto other = faults_.begin(); other != faults_.end();) {
    if (const std::optional<Condition> joint =
            other->is_rival_of(fault)
                ? joint_condition(*other, fault, faults_, passed_beside(fault.finding.signature, fault.modes))
                : std::nullopt)
      other->finding.condition = fault.finding.condition = joint;
    if (other->fails_alone != fault.fails_alone || other->finding.confirmed() != fault.finding.confirmed() ||
        !same_fault(other->finding, fault.finding)) {
      ++other;
      continue;
    }
    other->take_in(std::move(fault));
    fault = std::move(*other);
    faults_.erase(other);
    other = faults_.begin();
  }
  faults_.push_back(std::move(fault));
}

// The signatures take turns, so that a run that is short of time has a witness of each. Within one, the best witnesses
// come first: they have the least way to shrink.
void Triage::investigate_waiting() {
  std::map<Signature, std::list<Hit>> queues;
  std::vector<Hit> counted;
  for (Hit& hit : std::exchange(waiting_, {})) {
    if (hit.filed.c.earlier.empty() && match(hit, true) != nullptr) {
      counted.push_back(std::move(hit));
    } else {
      queues[hit.failure.signature].push_back(std::move(hit));
    }
  }
  for (auto& [signature, queue] : queues)
    queue.sort([](const Hit& a, const Hit& b) { return is_better_witness(a.filed.c, b.filed.c); });
  while (!queues.empty()) {
    for (auto& [signature, queue] : queues) {
      for (bool has_had_turn = false; !queue.empty() && !has_had_turn;) {
        Hit& hit = queue.front();
        std::vector<Hit>* place = &counted;
        if (!hit.filed.c.earlier.empty() || match(hit, true) == nullptr) {
          const bool may_try = !prober_->is_out_of_time() && investigations_[signature] < kMostInvestigations;
          const std::optional<CallOptions> way = may_try ? options_to_fail(hit) : std::nullopt;
          if (way && (hit.filed.c.earlier.clear(), match(hit, true) == nullptr)) {
            ++investigations_[signature];
            investigate(hit, *way);
            has_had_turn = true;
            if (faults_.back().finding.condition || faults_.back().finding.count > 0) continue;
            hit.count_in(faults_.back().finding);
            faults_.back().of_hits &= hit.phrases;
            place = nullptr;
          } else if (!way) {
            place = may_try && !prober_->is_out_of_time() ? &not_alone_ : &untried_;
          }
        }
        if (place != nullptr) place->push_back(std::move(hit));
        queue.pop_front();
      }
    }
    std::erase_if(queues, [](const auto& entry) { return entry.second.empty(); });
  }
  count(counted, true);
  std::ranges::move(counted,
                    std::back_inserter(waiting_));  // a condition that has changed since may have left some out
}

// A witness may be a local minimum, and a condition may hold another fault's cases, so some of those are shrunk too.
// Returns whether there was one.
bool Triage::audit() {
  for (Fault& fault : faults_) {
    const int64_t size = size_of(fault.finding.witness);
    const bool is_expensive = size > 65536 || prober_->info().compiles || fault.way.expects_hang;
    if (!fault.fails_alone || !fault.finding.condition || fault.first_hits.empty() || prober_->is_out_of_time() ||
        fault.audited.size() >= (is_expensive ? 2 : kMostAudits))
      continue;
    std::vector<Condition> others;
    for (const Fault& other : faults_) {
      if (other.is_rival_of(fault)) others.push_back(*other.finding.condition);
    }
    const Hit* next = fault.next_to_audit(others);
    if (next == nullptr) continue;
    const Hit hit = *next;
    fault.audited.push_back(hit.index);
    CallOptions way = fault.way;
    way.mode = hit.failure.mode;
    way.side = hit.failure.side;
    investigate(hit, way, &fault);
    return true;
  }
  return false;
}

// Takes out the hits that meet a condition, and counts them there in case order.
void Triage::count(std::vector<Hit>& hits, bool fail_alone) {
  std::ranges::stable_sort(hits, {}, &Hit::index);
  std::set<std::pair<const Fault*, uint64_t>> counted;  // a case counts once, in however many modes it fails
  std::erase_if(hits, [&](const Hit& hit) {
    Fault* fault = hit.filed.c.earlier.empty() ? match(hit, fail_alone) : nullptr;
    if (fault == nullptr) return false;
    if (counted.emplace(fault, hit.index).second) hit.count_in(fault->finding);
    fault->of_hits &= hit.phrases;
    fault->all_repeat &= hit.failure.repeat == Retry::kFailed || (fail_alone && hit.failure.repeat == Retry::kUntried);
    if (fault->first_hits.size() < kMostKeptHits) fault->first_hits.push_back(hit);
    return true;
  });
}

// Its `expect` is not the reference's answer, so no other case shows the same.
void Triage::add_single(const Hit& hit) {
  Fault fault{as_met(hit, Recurrence::kUntried), options_of(hit.failure), true, 1U << hit.failure.mode};
  fault.finding.against_reference = true;
  const auto same =
      std::ranges::find_if(faults_, [&](const Fault& other) { return same_fault(other.finding, fault.finding); });
  const bool is_new = same == faults_.end();
  Fault& kept = is_new ? faults_.emplace_back(std::move(fault)) : *same;
  if (is_new && prober_ != nullptr && !prober_->is_out_of_time() &&
      !confirm(*prober_, kept.finding, hit.filed.c, kept.way))
    kept.finding.recurrence = Recurrence::kNever;
  if (is_new || kept.first_hits.back().index != hit.index) hit.count_in(kept.finding);
  kept.modes |= 1U << hit.failure.mode;
  kept.first_hits = {hit};
}

// Looks for the calls that make one of the fault's hits fail, and shrinks them.
void Triage::find_sequence(Fault& fault) {
  std::vector<Hit> hits = fault.first_hits;
  std::ranges::stable_sort(hits, [](const Hit& a, const Hit& b) { return is_better_witness(a.filed.c, b.filed.c); });
  hits.resize(std::min<size_t>(hits.size(), prober_->info().compiles ? 1 : kTries));
  for (const Hit& hit : hits) {
    if (fault.finding.confirmed() && size_of(fault.finding.witness) <= 2) break;
    prober_->begin_search(kShrinkBudget);
    const auto before = [&](size_t count) {
      return hit.is_of_run ? run_.before(hit.index, count) : std::vector<Case>();
    };
    std::optional<Case> sequence =
        hit.filed.c.earlier.empty() ? find_history(*prober_, hit.filed.c, hit.failure, before) : hit.filed.c;
    if (!sequence) continue;
    const Case witness =
        agrees_with_reference(*sequence) ? shrink_history(*prober_, *sequence, hit.failure) : *sequence;
    if (!fault.finding.confirmed() || is_better_witness(witness, fault.finding.witness))
      confirm(*prober_, fault.finding, witness, options_of(hit.failure));
  }
  std::erase_if(*fault.finding.condition, [&](Phrase phrase) { return !fault.finding.phrases[phrase]; });
}

void Triage::group(std::vector<Hit> hits, bool were_tried) {
  std::map<Signature, std::vector<Hit>> by_signature;
  std::ranges::stable_sort(hits, {}, &Hit::index);
  for (Hit& hit : hits) by_signature[hit.failure.signature].push_back(std::move(hit));
  for (auto& [signature, own] : by_signature) {
    uint32_t modes = 0;
    std::vector<Sample> failed;
    for (const Hit& hit : own) {
      modes |= 1U << hit.failure.mode;
      failed.push_back({hit.phrases, true});
    }
    const Samples samples = pointers_to(failed, passed_beside(signature, modes));
    for (const Condition& condition : cover_failures(samples)) {
      const auto inside =
          std::ranges::stable_partition(own, [&](const Hit& hit) { return !meets(hit.phrases, condition); });
      if (inside.empty()) continue;
      const Hit& best = *std::ranges::min_element(
          inside, [](const Hit& a, const Hit& b) { return is_better_witness(a.filed.c, b.filed.c); });
      Fault fault{as_met(best, were_tried ? Recurrence::kNever : Recurrence::kUntried), options_of(best.failure)};
      fault.finding.condition = condition;
      for (uint64_t last = UINT64_MAX; const Hit& hit : inside) {
        if (std::exchange(last, hit.index) != hit.index) hit.count_in(fault.finding);
        fault.finding.outcome.failed_modes = fault.modes |= 1U << hit.failure.mode;
        fault.of_hits &= hit.phrases;
        fault.all_repeat &= hit.failure.repeat == Retry::kFailed;
        if (fault.first_hits.size() < kMostKeptHits) fault.first_hits.push_back(hit);
      }
      own.erase(inside.begin(), inside.end());
      if (were_tried) find_sequence(fault);
      take_in(std::move(fault));
    }
  }
}

void Triage::settle(bool all) {
  std::erase_if(waiting_,
                [&](const Hit& hit) { return !agrees_with_reference(hit.filed.c) && (add_single(hit), true); });
  if (prober_ == nullptr) std::ranges::move(std::exchange(waiting_, {}), std::back_inserter(untried_));
  if (all && prober_ != nullptr && !prober_->is_out_of_time())
    std::ranges::move(std::exchange(untried_, {}), std::back_inserter(waiting_));
  do {
    while (!waiting_.empty()) investigate_waiting();
  } while (prober_ != nullptr && audit());
  if (!not_alone_.empty()) prober_->distrust_worker();
  count(not_alone_, false);
  if (all || not_alone_.size() >= kEnoughToGroup) group(std::exchange(not_alone_, {}), true);
  if (all || untried_.size() >= 32 * kEnoughToGroup) group(std::exchange(untried_, {}), false);
}

std::vector<Finding> Triage::findings() const {
  std::vector<Finding> findings;
  for (const Fault& fault : faults_) {
    // Shrinking may come upon a fault that no case of the run has met, and then its witness is its one case.
    Finding& finding = findings.emplace_back(fault.finding);
    finding.count = std::max<uint64_t>(finding.count, 1);
    // The neighbours of an invalid call may all break the same rule, and then only that can be said of it.
    if (finding.condition == Condition() && finding.signature.verdict == Verdict::kAcceptedInvalid)
      finding.condition = read_condition("it comes under the rule " + finding.signature.symptom);
  }
  return findings;
}

}  // namespace slicecheck
