#include "harness/campaign/backend_run.h"

#include <algorithm>

#include "harness/execute/answer.h"

namespace slicecheck {
namespace {

constexpr size_t kMostPassed = 8192;
constexpr std::string_view kNotRetriedReason = "a waiver may cover it, but it could not be tried again";
constexpr std::string_view kOnlySlowReason = "it was ended as a known hang, and did not hang when it was tried again";

Batch part_of(const Batch& batch, size_t position) {
  Batch one{batch.first + position, 1};
  if (!batch.filed.empty()) one.filed = {batch.filed[position]};
  return one;
}

}  // namespace

BackendRun::BackendRun(GatedBackend& subject, const Scope& scope, PinTrial pins, const Source& source, Before before)
    : results{.name = subject.spec.name,
              .info = subject.info,
              .fixed = pins.fixed,
              .changed_pins = pins.new_failures.size(),
              .shortfalls = pins.shortfalls},
      subject_(subject),
      pins_(std::move(pins)),
      source_(source),
      triage_(&subject.prober, subject.info.capabilities,
              {scope, [this]() -> const auto& { return passed(); }, std::move(before),
               std::bind_front(&GatedBackend::waives, &subject)}),
      reproducers_(subject.prober) {
  for (const Finding& finding : pins_.changed) results.changed_pins += finding.count;
  for (Hit& hit : pins_.new_failures) triage_.add(std::move(hit));
}

void BackendRun::add(const Batch& batch, const Batch::Results& its, size_t position) {
  const uint64_t ran = results.tally.all.ran() + awaited_.size();
  if (const auto call = its.awaited.find(position); call != its.awaited.end())
    return awaited_.push_back({call->second, part_of(batch, position), position, ran});
  judge(batch, position, its.records[position], its, position, ran);
}

bool BackendRun::add_awaited(bool wait) {
  return std::erase_if(awaited_, [&](const Awaited& call) {
           if (!wait && call.results.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
           const Batch::Results& its = call.results.get();
           judge(call.one, 0, its.records.front(), its, call.position, call.ran_before);
           return true;
         }) > 0;
}

void BackendRun::judge(const Batch& batch, size_t position, const Record& record, const Batch::Results& its, size_t key,
                       uint64_t ran_before) {
  Standing standing = standing_of(record.verdict);
  std::string_view reason;
  if (const auto [first, end] = its.failures.equal_range(key); first != end) {
    Hit hit{.filed = source_.at(batch, position), .index = batch.first + position, .ran_before = ran_before};
    hit.phrases = phrases_of(subject_.info.capabilities, hit.filed.c);
    for (const auto& [at, failure] : std::ranges::subrange(first, end)) {
      hit.failure = failure;
      const Decision decision = subject_.gate(hit.filed.c, hit.phrases, hit.failure);
      standing = std::max(standing, decision.standing);
      if (decision.standing == Standing::kNew) triage_.add(hit);
      if (decision.standing == Standing::kKnown) count_known(*decision.waiver, hit);
      if (decision.standing == Standing::kNotJudged)
        reason = hit.failure.repeat == Retry::kPassed ? kOnlySlowReason : kNotRetriedReason;
    }
  }
  const bool has_reason = standing == Standing::kUnsupported || standing == Standing::kNotJudged;
  results.tally.add(record, standing,
                    !has_reason      ? ""
                    : reason.empty() ? its.reasons.at(record.reason)
                                     : std::string(reason));
  if (record.passed_modes != 0 && unread_.size() + passed_.size() < kMostPassed) {
    Batch& one = unread_.emplace_back(part_of(batch, position), record.passed_modes).first;
    for (FiledCase& filed : one.filed) filed = {{filed.c.call, filed.c.data.seeded()}};
  }
}

const std::vector<Passed>& BackendRun::passed() {
  for (const auto& [one, modes] : std::exchange(unread_, {})) {
    Case c = source_.at(one, 0).c;
    const Phrases phrases = phrases_of(subject_.info.capabilities, c);
    passed_.push_back({std::move(c), modes, {phrases}});
  }
  return passed_;
}

void BackendRun::count_known(const Waiver& waiver, const Hit& hit) {
  auto& [finding, last_index] = known_[{&waiver, hit.failure.signature}];
  if (finding.count == 0 || size_of(hit.filed.c) < size_of(finding.witness)) {
    finding.signature = hit.failure.signature;
    finding.waiver = waiver.label();
    finding.witness = hit.filed.c;
    finding.outcome.verdict = hit.failure.signature.verdict;
    finding.outcome.mode = hit.failure.mode;
    finding.outcome.translated = hit.failure.translated;
  }
  finding.outcome.failed_modes |= 1U << hit.failure.mode;
  if (std::exchange(last_index, hit.index) != hit.index) hit.count_in(finding);
}

// A known fault is not shrunk. It is shown by its waiver's witness if that has the signature, or else by its smallest
// case.
void BackendRun::show_known(const Waiver& waiver, Finding& finding) {
  const bool hangs = finding.signature.verdict == Verdict::kTimeout;
  if (hangs && waiver.verdicts == 1U << ordinal(Verdict::kTimeout)) finding.witness = waiver.witness;
  for (const Case& c : {waiver.witness, finding.witness}) {
    if (hangs || subject_.prober.is_out_of_time()) break;
    Outcome outcome = subject_.prober.show(c, {finding.outcome.mode}, false);
    if (signature_of(c, outcome) != finding.signature) continue;
    outcome.failed_modes = finding.outcome.failed_modes;
    finding.outcome = std::move(outcome);
    finding.witness = c;
    finding.recurrence = waiver.flaky ? Recurrence::kSometimes : Recurrence::kAlways;
    break;
  }
  finding.against_reference = !agrees_with_reference(finding.witness);
  finding.witness = with_expect(std::move(finding.witness));
  finding.phrases = phrases_of(subject_.info.capabilities, finding.witness);
  if (!waiver.condition.empty()) finding.condition = waiver.condition;
}

void BackendRun::settle(bool last) {
  triage_.settle(last);
  std::vector<Finding>& findings = results.findings = triage_.findings();
  findings.insert(findings.end(), pins_.changed.begin(), pins_.changed.end());
  for (Finding& finding : findings) reproducers_.attach(finding);
  if (last) {
    for (const auto& [key, known] : known_) show_known(*key.first, findings.emplace_back(known.finding));
  }
  std::ranges::stable_sort(findings, {}, &Finding::first_at);
  results.lost = subject_.spec.health->lost();
}

}  // namespace slicecheck
