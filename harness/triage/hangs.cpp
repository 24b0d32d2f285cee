#include "harness/triage/hangs.h"

#include <fmt/format.h>

#include "harness/judge/answer.h"
#include "harness/triage/investigator.h"

namespace slicecheck {

using namespace std::chrono_literals;

// The case is shrunk while the whole timeout runs, so that the two take no longer than the wait alone.
Hangs::Result Hangs::wait_out(const Hit& hit) const {
  const double timeout = spec_.timeout_seconds, brief = timeout / 10;
  const Case& c = hit.filed.c;
  std::future<Outcome> in_full = std::async(std::launch::async, [&] {
    return hit.record.cut_short
               ? Prober(spec_, info_).look_at(c)
               : Outcome{.verdict = Verdict::kTimeout, .translated = hit.record.translated, .worker_died = true};
  });
  if (hit.record.cut_short && in_full.wait_for(brief * 1s) == std::future_status::ready) return {in_full.get()};

  Prober prober(spec_, info_);
  prober.begin(Side::kBack, false, kAllModes, std::min(brief, std::max(0.1, 4 * spec_.pace->slowest_seconds)));
  const Case witness = agrees_with_reference(c) && c.earlier.empty()
                           ? Investigator(prober, scope_, {Verdict::kTimeout}).shrink(c, hit.filed.origin.empty())
                           : c;
  const Outcome briefly = prober.confirm(witness, kAllModes, brief);
  Result result{in_full.get()};
  Finding& finding = result.finding;
  finding.confirmed = hit.record.cut_short || briefly.verdict == Verdict::kTimeout;
  const bool repeats = briefly.verdict == Verdict::kTimeout, shrunk = repeats && witness.call != c.call;
  finding.outcome = repeats ? briefly : result.outcome;
  finding.witness = with_expect(shrunk ? witness : c);
  finding.outcome.evidence = {
      {"waited",
       shrunk ? fmt::format("{:g} s for the call that this was shrunk from, and {:g} s for this one", timeout, brief)
              : fmt::format("{:g} s for one call", timeout)}};
  return result;
}

void Hangs::poll(bool wait, const std::function<void(Hit, const Outcome&)>& settled) {
  while (!held_.empty()) {
    Outcome outcome{.verdict = Verdict::kTimeout, .translated = held_.front().record.translated, .worker_died = true};
    if (!finding_) {
      if (!watch_.valid())
        watch_ = std::async(std::launch::async, [this, hit = held_.front()] { return wait_out(hit); });
      if (!wait && watch_.wait_for(0s) != std::future_status::ready) return;
      Result result = watch_.get();
      outcome = std::move(result.outcome);
      const bool hung = outcome.verdict == Verdict::kTimeout && outcome.worker_died;
      spec_.pace->impatient = hung;
      if (hung) {
        finding_ = std::move(result.finding);
        finding_->features = features_of(info_.capabilities, finding_->witness);
      }
    }
    if (finding_) {
      finding_->count_in(held_.front().filed.origin, held_.front().ran_before);
      const Features features = features_of(info_.capabilities, held_.front().filed.c);
      finding_->features &= features;
      finding_->extent.add(features, Verdict::kTimeout, held_.front().record.mode);
    }
    settled(std::move(held_.front()), outcome);
    held_.pop_front();
  }
}

std::optional<Finding> Hangs::finding(Population& population) {
  if (finding_) finding_->condition = population.words(finding_->witness.call.op, finding_->features);
  return finding_;
}

}  // namespace slicecheck
