#include "harness/cli/collector.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "harness/generate/complexity.h"
#include "harness/judge/answer.h"
#include "harness/report/files.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

// Rounds of triage start early and grow, and none holds more hits than this.
constexpr uint64_t kFirstRound = 512, kLongestRound = 65536;
// Where each case is compiled, a whole run may have only a few hundred.
constexpr uint64_t kRoundOfCompiled = 128;
constexpr size_t kMostWaiting = 8192, kMostWaitingFromFiles = 512;

}  // namespace

Collector::Collector(const Options& options, const std::vector<Subject>& subjects, const Source& source,
                     const DeckSpec* deck)
    : options_(options), source_(source), from_files_(deck == nullptr), longest_round_(kLongestRound) {
  for (const Subject& subject : subjects) {
    const BackendInfo& info = subject.info;
    if (info.compiles) longest_round_ = kRoundOfCompiled;
    results_.backends.push_back({.name = subject.spec.name, .info = info, .fixed = subject.gate->fixed()});
    const DeckSpec typical = deck != nullptr ? *deck : DeckSpec{.backends = {info.capabilities}};
    examiners_.push_back(std::make_unique<Examiner>(
        subject, options.scope, typical, [this](uint64_t index, size_t count) { return cases_before(index, count); }));
  }
  next_round_at_ = std::min(kFirstRound, longest_round_);
}

std::vector<Case> Collector::cases_before(uint64_t index, size_t count) const {
  const uint64_t oldest = from_files_ ? cases_ - recent_.size() : 0;
  std::vector<Case> cases;
  for (uint64_t at = std::max(oldest, index - std::min<uint64_t>(index, count)); at < index; ++at) {
    cases.push_back(from_files_ ? recent_[at - oldest] : source_.at({at}, 0).c);
  }
  return cases;
}

void Collector::add(const Batch& batch) {
  for (size_t i = 0; i < batch.size; ++i) {
    for (size_t backend = 0; backend < examiners_.size(); ++backend) add_record(batch, backend, i);
    const Record& record = batch.results.front().records[i];
    if (record.validity == Validity::kUnspecified && options_.command == Command::kCompare)
      look_for_disagreement(batch, i);
    if (record.validity == Validity::kValid && record.op == Op::kSlice) {
      Results::Slices& slices = results_.slices_by_rank.at(record.rank);
      ++slices.valid;
      slices.non_empty += record.selects_nothing ? 0 : 1;
    }
    if (from_files_) {
      recent_.push_back({batch.filed[i].c.call, {batch.filed[i].c.data.seed}});
      if (recent_.size() > kMaxEarlierCalls) recent_.pop_front();
    }
    const auto is_full = [&](const std::unique_ptr<Examiner>& examiner) {
      return examiner->triage.waiting() >= (from_files_ ? kMostWaitingFromFiles : kMostWaiting);
    };
    if (++cases_ >= next_round_at_ || std::ranges::any_of(examiners_, is_full)) settle(false);
  }
  for (size_t backend = 0; backend < examiners_.size(); ++backend) poll_hangs(backend, false);
}

void Collector::add_record(const Batch& batch, size_t backend, size_t position) {
  const Batch::Results& results = batch.results[backend];
  const Record& record = results.records[position];
  Tally& tally = results_.backends[backend].tally;
  if (record.verdict == Verdict::kUnsupported) ++tally.unsupported_by_reason[results.reasons.at(record.reason)];
  if (!from_files_) examiners_[backend]->limits.note(batch.first + position, record.verdict != Verdict::kUnsupported);
  if (!is_finding(record.verdict)) return tally.add(record, false);

  Hit hit{source_.at(batch, position), record, batch.first + position,
          tally.all.ran() + examiners_[backend]->stateful_if_new.all.ran() + examiners_[backend]->triage.waiting()};
  if (record.verdict == Verdict::kTimeout && record.worker_died) return add_hang(backend, std::move(hit));
  examiners_[backend]->triage.add(std::move(hit));
}

// One that is waived is not worth waiting out.
void Collector::add_hang(size_t backend, Hit hit) {
  Examiner& examiner = *examiners_[backend];
  const BaselineEntry* entry = examiner.gate.entry_for(hit.filed.c, Verdict::kTimeout, hit.record.mode);
  if (entry == nullptr) return examiner.hangs.add(std::move(hit));
  auto known = std::ranges::find(examiner.known_hangs, &entry->waiver, &Finding::waiver);
  if (known == examiner.known_hangs.end()) {
    known = examiner.known_hangs.insert(
        known, {.witness = with_expect(entry->witness), .outcome = {Verdict::kTimeout}, .waiver = &entry->waiver});
  }
  known->count_in(hit.filed.origin, hit.ran_before);
  results_.backends[backend].tally.add(hit.record, true);
}

void Collector::poll_hangs(size_t backend, bool wait) {
  Tally& tally = results_.backends[backend].tally;
  examiners_[backend]->hangs.poll(wait, [&](Hit hit, const Outcome& outcome) {
    const Record record = hit.record = record_of(hit.filed.c, reference::resolve(hit.filed.c.call), outcome);
    const bool hung = outcome.verdict == Verdict::kTimeout && outcome.worker_died;
    if (outcome.verdict == Verdict::kUnsupported)
      ++tally.unsupported_by_reason[std::string(outcome.reason.empty() ? "no reason given" : outcome.reason)];
    if (is_finding(outcome.verdict) && !hung) return examiners_[backend]->triage.add(std::move(hit));
    tally.add(record, false);
  });
}

// The few hits of a backend that has run few cases would be grouped by their accidents, so they wait for more.
bool Collector::is_too_early(size_t backend) const {
  const size_t waiting = examiners_[backend]->triage.waiting();
  const BackendResults& results = results_.backends[backend];
  return !from_files_ && !results.info.compiles && results.tally.all.ran() + waiting < kFirstRound * 3 / 4;
}

void Collector::settle(bool last) {
  next_round_at_ = cases_ + std::min(3 * cases_, longest_round_);
  finding_count_ = 0;
  for (size_t backend = 0; backend < examiners_.size(); ++backend) {
    if (!last && is_too_early(backend)) continue;
    Examiner& examiner = *examiners_[backend];
    if (examiner.triage.waiting() > 0)
      examiner.population.keep_within(results_.backends[backend].limits = examiner.limits.limits());
    examiner.triage.settle(from_files_ ? 0 : cases_, [&](const Hit& hit, const Features&, const Finding& finding) {
      if (!finding.stateful)
        return results_.backends[backend].tally.add(hit.record, examiner.gate.waiver_of(finding) != nullptr);
      examiner.stateful_if_known.add(hit.record, true);
      examiner.stateful_if_new.add(hit.record, false);
    });
    std::vector<Finding>& findings = results_.backends[backend].findings = examiner.triage.findings();
    if (std::optional<Finding> hang = examiner.hangs.finding(examiner.population)) findings.push_back(*std::move(hang));
    findings.insert(findings.end(), examiner.known_hangs.begin(), examiner.known_hangs.end());
    for (Finding& finding : findings) finding.waiver = examiner.gate.waiver_of(finding);
    std::ranges::stable_sort(findings, {}, &Finding::first_at);
    for (Finding& finding : findings) examiner.reproducers.attach(finding);
    finding_count_ += std::ranges::count(findings, nullptr, &Finding::waiver);
  }
  if (!options_.corpus) return;
  try {
    save_findings();
    results_.corpus_failed = false;
  } catch (const std::system_error& error) {  // the findings still get printed, and the next round tries again
    if (!std::exchange(results_.corpus_failed, true)) fmt::print(stderr, "slicecheck: {}\n", error.what());
  }
}

// A file that this run made goes again if its finding has got a smaller case, or has turned out to be part of another,
// unless another run has found it too.
void Collector::save_findings() {
  std::set<std::filesystem::path> outdated = saved_;
  for (BackendResults& backend : results_.backends) {
    for (Finding& finding : backend.findings) {
      if (finding.waiver != nullptr) continue;
      const auto [file, is_new] = save_finding(*options_.corpus, backend.name, finding);
      finding.saved_as = file;
      outdated.erase(file);
      if (is_new) saved_.insert(file);
      if (finding.reproducer.empty()) continue;
      const std::filesystem::path script = std::filesystem::path(file).replace_extension(".py");
      finding.reproducer_saved_as = script;
      outdated.erase(script);
      if (save_in_corpus(script, finding.reproducer)) saved_.insert(script);
    }
  }
  for (const std::filesystem::path& file : outdated) {
    withdraw_from_corpus(file);
    saved_.erase(file);
  }
}

void Collector::look_for_disagreement(const Batch& batch, size_t position) {
  std::optional<uint64_t> first_digest;
  bool differ = false;
  for (const Batch::Results& results : batch.results) {
    const Record& record = results.records[position];
    if (record.verdict != Verdict::kUnspecified) continue;
    differ |= first_digest.value_or(record.digest) != record.digest;
    first_digest = record.digest;
  }
  if (!differ) return;
  Case c = source_.at(batch, position).c;
  Disagreement& disagreement = results_.disagreements[reference::resolve(c.call).rule.label];
  if (disagreement.count++ == 0 || complexity(c) < complexity(disagreement.simplest))
    disagreement.simplest = std::move(c);
}

// Where the words are the same and the answers are not, the elements differ.
Evidence Collector::answers_to(const Case& c) {
  Evidence answers;
  std::vector<Outcome> earlier;
  for (size_t backend = 0; backend < examiners_.size(); ++backend) {
    Outcome outcome = examiners_[backend]->triage.prober().look_at(c);
    if (outcome.verdict != Verdict::kUnspecified) continue;
    const bool other_elements = std::ranges::any_of(earlier, [&](const Outcome& other) {
      return other.evidence == outcome.evidence && other.digest != outcome.digest;
    });
    answers.emplace_back(results_.backends[backend].name,
                         outcome.evidence.front().second + (other_elements ? ", with other elements" : ""));
    earlier.push_back(std::move(outcome));
  }
  return answers;
}

Results Collector::finish() {
  settle(true);  // this goes on beside the wait for a hang
  for (size_t backend = 0; backend < examiners_.size(); ++backend) poll_hangs(backend, true);
  settle(true);
  for (size_t backend = 0; backend < examiners_.size(); ++backend) {
    const auto is_known = [](const Finding& finding) { return finding.stateful && finding.waiver != nullptr; };
    const bool known = std::ranges::any_of(results_.backends[backend].findings, is_known);
    results_.backends[backend].tally +=
        known ? examiners_[backend]->stateful_if_known : examiners_[backend]->stateful_if_new;
  }
  for (auto& [label, disagreement] : results_.disagreements) disagreement.answers = answers_to(disagreement.simplest);
  return std::move(results_);
}

}  // namespace slicecheck
