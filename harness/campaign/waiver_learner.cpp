#include "harness/campaign/waiver_learner.h"

#include <algorithm>
#include <set>

#include "harness/casefile/case_json.h"
#include "harness/generate/admit.h"
#include "harness/generate/variation.h"
#include "harness/triage/investigator.h"

namespace slicecheck {
namespace {

// The pool lies far along the sequence, where no run gets.
constexpr uint64_t kPoolStart = uint64_t{1} << 62, kPoolDraws = 100'000;
// Each phrase of a waiver is a chance of a false alarm, so it has to save twice the usual bits, and to rule out this
// much.
constexpr double kLeastBits = 2 * kBitsOfAPhrase, kLeastShare = 0.05;
constexpr int kMostRounds = 8, kQuietRounds = 2;

// 0 for a case inside the condition, a phrase's position from 1 if it misses only that, and nothing if it misses more.
std::optional<size_t> place_of(const Phrases& phrases, const Condition& condition) {
  size_t place = 0;
  for (size_t i = 0; i < condition.size(); ++i) {
    if (!phrases[condition[i]] && std::exchange(place, i + 1) != 0) return std::nullopt;
  }
  return place;
}

SequenceSpec at_random(SequenceSpec sequence) {
  sequence.kind = SequenceSpec::Kind::kRandom;
  sequence.centres = {};
  return sequence;
}

bool kills_worker(const Finding& finding) {
  return finding.outcome.worker_died || finding.signature.verdict >= Verdict::kCrash;
}

}  // namespace

WaiverLearner::WaiverLearner(BackendRun& backend_run, SequenceSpec sequence)
    : backend_run_(backend_run),
      subject_(backend_run.subject()),
      scope_(sequence.scope),
      sequence_(at_random(std::move(sequence))) {}

const std::vector<WaiverLearner::Drawn>& WaiverLearner::pool(Op op) {
  const auto [entry, is_new] = pools_.try_emplace(op);
  for (uint64_t index = kPoolStart; is_new && index < kPoolStart + kPoolDraws; ++index) {
    const Case c = sequence_.at(index);
    if (c.call.op == op && admit(subject_.info.capabilities, c, reference::resolve(c.call)).refusal.empty())
      entry->second.push_back({index, phrases_of(subject_.info.capabilities, c)});
  }
  return entry->second;
}

double WaiverLearner::share(const Waiver& waiver) {
  const std::vector<Drawn>& drawn = pool(waiver.witness.call.op);
  const auto inside =
      std::ranges::count_if(drawn, [&](const Drawn& one) { return meets(one.phrases, waiver.condition); });
  return static_cast<double>(inside) / static_cast<double>(std::max<size_t>(drawn.size(), 1));
}

Condition WaiverLearner::condition_of(const Fault& fault) {
  const Finding& finding = fault.finding;
  std::vector<Sample> failed{{finding.phrases, true}};
  for (const Hit& hit : fault.first_hits) failed.push_back({hit.phrases, true});
  Phrases shared = fault.of_hits & finding.phrases;
  Samples samples;
  for (const Sample& sample : failed) samples.push_back(&sample);
  const auto add = [&](const Sample& sample) {
    if (sample.failed ? finding.condition && meets(sample.phrases, *finding.condition)
                      : could_show(finding.signature.verdict, sample.phrases))
      samples.push_back(&sample);
  };
  for (const Sample& sample : fault.samples) add(sample);
  for (const Passed& passed : backend_run_.passed()) {
    if (passed.c.call.op == finding.signature.op && (passed.modes & fault.modes) == fault.modes) add(passed.sample);
  }
  for (const Run& run : runs_) {
    if (run.signature.op == finding.signature.op && (fault.modes >> run.tried.mode & 1U) != 0 &&
        (!run.sample.failed || run.signature == finding.signature))
      add(run.sample);
  }
  for (const Sample* sample : samples) {
    if (sample->failed) shared &= sample->phrases;
  }
  const bool is_stateful = !finding.witness.earlier.empty();
  Condition condition = learn_condition(shared, samples, fault.fails_alone ? kLeastBits : 2 * kLeastBits, kLeastShare);
  if (condition.empty() && !is_stateful) condition = learn_condition(shared, samples, 1e-3, kLeastShare, 1);
  return condition;
}

// Runs so many cases inside the condition and beside each of its phrases, from the pool and as many from a walk.
void WaiverLearner::explore(const Condition& condition, uint32_t modes, const CallOptions& way,
                            std::vector<Case> failing, size_t inside, size_t beside) {
  Prober& prober = subject_.prober;
  prober.begin_search(kShrinkBudget);
  std::vector<size_t> left;
  const auto fails = [&](const Phrases& phrases, const auto& make) {
    const std::optional<size_t> place = place_of(phrases, condition);
    if (!place || left[*place] == 0 || prober.is_exhausted()) return false;
    const Case c = make();
    if (!seen_.insert(case_text({c.call})).second) return false;
    --left[*place];
    bool failed = false;
    // Inside, the other modes may show the fault too.
    for (const int mode : members_of(*place == 0 ? subject_.modes() : modes)) {
      const GuardSide side = seen_.size() % 2 == 0 ? GuardSide::kBack : GuardSide::kFront;
      const Outcome outcome = prober.probe(c, {.mode = mode,
                                               .side = side,
                                               .expects_hang = way.expects_hang,
                                               .fills_memory = way.fills_memory,
                                               .tries = way.tries});
      const bool is_failure = is_finding(outcome.verdict);
      if (is_failure || outcome.verdict == Verdict::kPass)
        runs_.push_back({{c, phrases, mode}, signature_of(c, outcome), {phrases, is_failure}});
      if (is_failure) failures_.push_back({{c}, failure_of(c, outcome), phrases, 0, 0, false});
      failed |= is_failure;
    }
    return failed;
  };
  const auto refill = [&] {
    left.assign(condition.size() + 1, beside);
    left.front() = inside;
  };
  refill();
  for (const Drawn& drawn : pool(failing.front().call.op)) {
    if (fails(drawn.phrases, [&] { return sequence_.at(drawn.index); }) && meets(drawn.phrases, condition))
      failing.push_back(sequence_.at(drawn.index));
  }
  refill();
  const std::vector<Dtype> dtypes = dtypes_to_try(scope_, subject_.info.capabilities, failing.front().call.dtype);
  Rng rng(1, walks_++);
  for (size_t draws = 200 + 12 * beside; draws > 0; --draws) {
    Case c = draw_neighbour(rng, rng.from(failing), dtypes);
    if (work_bytes(c.call) > kMaxGeneratedBytes) continue;
    const Phrases phrases = phrases_of(subject_.info.capabilities, c);
    if (fails(phrases, [&] { return c; }) && meets(phrases, condition)) failing.push_back(std::move(c));
  }
}

// Whether the very same call both fails and passes.
bool WaiverLearner::is_flaky(const Fault& fault) {
  const Finding& finding = fault.finding;
  if (!fault.all_repeat || (finding.recurrence != Recurrence::kAlways && finding.recurrence != Recurrence::kUntried))
    return true;
  if (!fault.fails_alone || fault.way.expects_hang) return false;
  std::set<bool> results;
  for (int tries = kills_worker(finding) || subject_.info.compiles ? 3 : 100; tries > 0; --tries)
    results.insert(
        is_finding(subject_.prober.run(finding.witness, {finding.outcome.mode, finding.outcome.side, true}).verdict));
  return results.size() > 1;
}

void WaiverLearner::add_waivers(const Fault& fault, std::vector<Waiver>& waivers) {
  const Finding& finding = fault.finding;
  Waiver waiver{.verdicts = 1U << ordinal(finding.signature.verdict),
                .symptoms = {finding.signature.symptom},
                .flaky = is_flaky(fault),
                .witness = finding.witness};
  for (const int mode : members_of(subject_.info.modes.empty() ? 0 : fault.modes))
    waiver.modes.push_back(subject_.info.modes[mode]);
  waiver.witness.labels.reset();
  if (finding.against_reference) return waivers.push_back(std::move(waiver));
  waiver.witness.expect.reset();
  waiver.condition = condition_of(fault);
  waiver.after_earlier_calls = !finding.witness.earlier.empty();
  // A race may have seemed to need the earlier calls.
  if (const Case alone{finding.witness.call, finding.witness.data};
      waiver.after_earlier_calls && !fault.all_repeat && !fault.way.expects_hang && !waiver.condition.empty()) {
    for (int tries = subject_.info.compiles ? 2 : 50; tries > 0; --tries)
      waiver.after_earlier_calls &= !is_finding(subject_.prober.show(alone, {finding.outcome.mode}).verdict);
  }
  if (waiver.is_for_witness_only()) {
    ++unwaived_;
  } else {
    waivers.push_back(std::move(waiver));
  }
}

std::vector<Waiver> WaiverLearner::learn() {
  Triage& triage = backend_run_.triage();
  std::map<std::pair<Signature, std::set<Phrase>>, int> rounds;  // that each condition has stood
  for (int round = 0, explored = 1; round < kMostRounds && explored > 0; ++round) {
    explored = 0;
    for (const Fault& fault : triage.faults()) {
      if (!fault.fails_alone || fault.finding.against_reference) continue;
      const Condition condition = condition_of(fault);
      const int quiet = rounds[{fault.finding.signature, {condition.begin(), condition.end()}}]++;
      if (quiet >= (subject_.info.compiles || fault.way.expects_hang ? 1 : kQuietRounds)) continue;
      ++explored;
      std::vector<Case> failing{{fault.finding.witness.call, fault.finding.witness.data.seeded()}};
      for (const Hit& hit : fault.first_hits) failing.push_back({hit.filed.c.call, hit.filed.c.data.seeded()});
      const size_t beside = subject_.info.compiles ? 4 : 60U << quiet;
      explore(condition, fault.modes, fault.way, std::move(failing),
              kills_worker(fault.finding) ? std::min<size_t>(beside, 8) : 2 * beside, beside);
    }
    for (Hit& hit : std::exchange(failures_, {})) {
      // A probe has a short wait, so it is no proof of a hang that the run has not had.
      const bool may_be_slow = hit.failure.signature.verdict == Verdict::kTimeout && !subject_.spec.health->has_hung;
      if (!may_be_slow && subject_.gate(hit.filed.c, hit.phrases, hit.failure).standing == Standing::kNew)
        triage.add(std::move(hit));
    }
    triage.settle(true);
  }
  std::vector<Waiver> waivers;
  for (const Fault& fault : triage.faults()) {
    // A failure that only these trials have met, and that needs earlier calls, may be caused by the trials.
    if (fault.fails_alone || fault.finding.count > 0) add_waivers(fault, waivers);
  }
  return waivers;
}

std::vector<Tried> WaiverLearner::cases_inside(const Waiver& waiver) {
  const uint32_t modes = subject_.modes_named(waiver.modes) & subject_.modes();
  const bool is_expensive = subject_.info.compiles || waiver.verdicts >> ordinal(Verdict::kCrash) != 0;
  const bool hangs = waiver.verdicts >> ordinal(Verdict::kTimeout) != 0;
  const size_t each = subject_.info.compiles ? 2 : 16;
  const auto is_inside = [&](const Run& run) {
    return run.signature.op == waiver.witness.call.op && (modes >> run.tried.mode & 1U) != 0 &&
           meets(run.tried.phrases, waiver.condition);
  };
  if (static_cast<size_t>(std::ranges::count_if(runs_, is_inside)) < each)
    explore(waiver.condition, modes, {.expects_hang = hangs}, {{waiver.witness.call, waiver.witness.data.seeded()}},
            hangs          ? 2
            : is_expensive ? each
                           : 8 * each,
            0);
  std::vector<const Tried*> failed, passed;
  for (const Run& run : runs_) {
    if (!is_inside(run)) continue;
    const std::string mode = subject_.info.mode_name(run.tried.mode);
    const Observation seen{run.tried.c, run.tried.phrases, mode, run.signature.verdict, run.signature.symptom};
    // The outcome of a case that has two faults changes when either is fixed.
    const bool has_another = std::ranges::any_of(subject_.waivers, [&](const Waiver& other) {
      return other.id != waiver.id && !other.condition.empty() && other.witness.call.op == run.signature.op &&
             meets(run.tried.phrases, other.condition) &&
             !meets(phrases_of(subject_.info.capabilities, waiver.witness), other.condition);
    });
    if (!run.sample.failed) passed.push_back(&run.tried);
    if (run.sample.failed && has_signature(waiver, seen) && !has_another) failed.push_back(&run.tried);
  }
  std::vector<Tried> cases = most_varied(failed, hangs ? 0 : is_expensive ? 2 : each);
  std::ranges::move(most_varied(passed, each), std::back_inserter(cases));
  return cases;
}

}  // namespace slicecheck
