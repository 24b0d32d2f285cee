#include "harness/campaign/collector.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/campaign/corpus_files.h"
#include "harness/casefile/fingerprint.h"
#include "harness/generate/shrink.h"
#include "harness/worker/interrupt.h"

namespace slicecheck {
namespace {

// Rounds of triage start early and grow. Where each case is compiled, a whole run may have only a few hundred.
constexpr uint64_t kFirstRound = 512, kLongestRound = 65536, kRoundOfCompiled = 128;
constexpr size_t kMostWaiting = 8192, kMostWaitingFromFiles = 512;
// For triage, after the wait for a call that hung has used up a timed run's overtime.
constexpr double kSecondsAfterWait = 3;

}  // namespace

void Collector::add_backend(GatedBackend& subject, PinTrial pins) {
  compiles_ |= subject.info.compiles;
  const auto before = [this](uint64_t index, size_t count) { return cases_before(index, count); };
  backend_runs_.emplace_back(subject, options_.scope, std::move(pins), source_, before).results.invocation = {
      options_.program, options_.python, options_.modes, options_.timeout_seconds};
}

std::vector<Case> Collector::cases_before(uint64_t index, size_t count) const {
  const uint64_t oldest = from_files() ? cases_ - recent_.size() : first_index_;
  std::vector<Case> cases;
  for (uint64_t at = std::max(oldest, index - std::min<uint64_t>(index, count)); at < index; ++at)
    cases.push_back(from_files() ? recent_[at - oldest] : source_.at({at}, 0).c);
  return cases;
}

void Collector::add(const Batch& batch) {
  if (cases_ == 0) first_index_ = batch.first;
  const size_t most_waiting = from_files() ? kMostWaitingFromFiles : kMostWaiting;
  for (size_t i = 0; i < batch.size; ++i) {
    bool is_full = false;
    for (auto results = batch.results.begin(); BackendRun& backend_run : backend_runs_) {
      backend_run.add(batch, *results++, i);
      is_full |= backend_run.triage().waiting() >= most_waiting;
    }
    const Record& record = batch.results.front().records[i];
    if (record.validity == Validity::kUnspecified && options_.compares) look_for_disagreement(batch, i);
    results_.count_slice(record);
    if (from_files()) {
      const Case& c = batch.filed[i].c;
      recent_.push_back({c.call, c.data.seeded()});
      results_.cases_id += fingerprint(case_text(recent_.back()));  // a sum, so that shards add up
      if (recent_.size() > kMaxEarlierCalls) recent_.pop_front();
    }
    const uint64_t round = compiles_ ? kRoundOfCompiled : std::clamp(3 * last_round_at_, kFirstRound, kLongestRound);
    if (++cases_ >= last_round_at_ + round || is_full) settle(false);
  }
  for (BackendRun& backend_run : backend_runs_) backend_run.add_awaited(false);
}

void Collector::settle(bool last) {
  last_round_at_ = cases_;
  finding_count_ = 0;
  for (BackendRun& backend_run : backend_runs_) {
    backend_run.settle(last);
    finding_count_ += backend_run.results.findings.size();
  }
  if (!options_.corpus) return;
  try {
    save_findings();
    results_.corpus_failed = false;
  } catch (const std::system_error& error) {  // the findings still get printed, and the next round tries again
    if (!std::exchange(results_.corpus_failed, true)) warn(error.what());
  }
}

// A file that this run made goes again if its finding has got a smaller case, or has turned out to be part of another,
// unless another run has found it too.
void Collector::save_findings() {
  std::set<std::filesystem::path> outdated = saved_;
  for (BackendRun& backend_run : backend_runs_) {
    BackendResults& backend = backend_run.results;
    for (Finding& finding : backend.findings) {
      if (finding.waiver) continue;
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
  Disagreement& disagreement = results_.disagreements[std::string(reference::resolve(c.call).rule.label)];
  if (disagreement.count++ == 0 || complexity(c) < complexity(disagreement.simplest))
    disagreement.simplest = std::move(c);
}

// Where the words are the same and the answers are not, the elements differ.
Evidence Collector::answers_to(const Case& c) {
  Evidence answers;
  std::vector<Outcome> earlier;
  for (BackendRun& backend_run : backend_runs_) {
    Outcome outcome{.verdict = Verdict::kUnsupported};
    for (const int mode : members_of(backend_run.subject().modes())) {
      if (outcome.verdict == Verdict::kUnsupported) outcome = backend_run.subject().prober.show(c, {mode}, false);
    }
    if (outcome.verdict != Verdict::kUnspecified) continue;
    const bool other_elements = std::ranges::any_of(earlier, [&](const Outcome& other) {
      return other.evidence == outcome.evidence && other.digest != outcome.digest;
    });
    answers.emplace_back(backend_run.results.name,
                         outcome.evidence.front().second + (other_elements ? ", with other elements" : ""));
    earlier.push_back(std::move(outcome));
  }
  return answers;
}

Results Collector::finish() {
  settle(false);  // this goes on beside the calls that were left running
  bool has_waited = false;
  for (BackendRun& backend_run : backend_runs_) has_waited |= backend_run.add_awaited(true);
  if (const double least = kMostOvertimeSeconds - kSecondsAfterWait; has_waited && overtime_seconds() > least)
    set_deadline(after(-least));
  settle(true);
  for (auto& [label, disagreement] : results_.disagreements) disagreement.answers = answers_to(disagreement.simplest);
  for (const BackendRun& backend_run : backend_runs_) results_.backends.push_back(backend_run.results);
  return std::move(results_);
}

}  // namespace slicecheck
