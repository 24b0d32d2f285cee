#include "harness/cli/collector.h"

#include <algorithm>

#include "harness/generate/shrink.h"
#include "harness/report/files.h"
#include "reference/reference.h"

namespace slicecheck {

void Collector::add_backend(const WorkerSpec& spec, const BackendInfo& info) {
  results_.backends.push_back({spec.name, info});
  triages_.push_back(std::make_unique<Triage>(spec, info, options_.scope));
}

void Collector::add(const Batch& batch) {
  for (size_t backend = 0; backend < triages_.size(); ++backend) add_results(batch, backend);
  for (size_t i = 0; i < batch.size; ++i) {
    const Record& record = batch.results.front().records[i];
    if (record.validity == Validity::kUnspecified && options_.command == Command::kCompare)
      look_for_disagreement(batch, i);
    if (record.validity != Validity::kValid || record.op != Op::kSlice) continue;
    Results::Slices& slices = results_.slices_by_rank.at(record.rank);
    ++slices.valid;
    slices.non_empty += record.selects_nothing ? 0 : 1;
  }
}

void Collector::add_results(const Batch& batch, size_t backend) {
  const auto& [records, reasons] = batch.results[backend];
  Tally& tally = results_.backends[backend].tally;
  for (size_t i = 0; i < batch.size; ++i) {
    const Record& record = records[i];
    bool known = false;
    if (record.verdict == Verdict::kUnsupported) ++tally.unsupported_by_reason[reasons.at(record.reason)];
    if (is_finding(record.verdict)) {
      Finding& finding = triages_[backend]->add(source_.at(batch, i), record.verdict, tally.all.ran());
      known = finding.waiver != nullptr;
      if (finding.count == 1 && !known) {
        ++finding_count_;
        if (options_.corpus)
          finding.saved_as = save_finding(*options_.corpus, results_.backends[backend].name, finding);
      }
    }
    tally.add(record, known);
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
  for (size_t backend = 0; backend < triages_.size(); ++backend) {
    Outcome outcome = triages_[backend]->investigator().look_at(c);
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
  for (size_t backend = 0; backend < triages_.size(); ++backend) {
    const std::deque<Finding>& findings = triages_[backend]->findings();
    results_.backends[backend].findings.assign(findings.begin(), findings.end());
  }
  for (auto& [label, disagreement] : results_.disagreements) disagreement.answers = answers_to(disagreement.simplest);
  return std::move(results_);
}

}  // namespace slicecheck
