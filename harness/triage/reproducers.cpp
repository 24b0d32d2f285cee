#include "harness/triage/reproducers.h"

#include "harness/casefile/case_json.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

// The case on the numbers 1, 2, 3 and so on, which are easier to read than random bits. Unwritten memory often holds 0.
Case with_counting_data(Case c) {
  const Dtype dtype = c.call.dtype;
  Bytes& bytes = c.data.bytes.emplace();
  for (int64_t i = 0, count = element_count(c.call.shape); i < count; ++i) {
    reference::Number number{};
    number.re = static_cast<long double>(dtype == Dtype::kBool ? 1 : i + 1);
    const Element element = encode(dtype, number);
    bytes.insert(bytes.end(), element.begin(), element.begin() + width_bytes(dtype));
  }
  return c;
}

}  // namespace

Worker::Script Reproducers::write(const Finding& finding) {
  const Outcome& seen = finding.outcome;
  if (seen.verdict != Verdict::kTimeout && !has_scalar(finding.witness.call.op)) {
    const Case counting = with_counting_data(finding.witness);
    const Outcome outcome = prober_.show(counting, {seen.mode}, false);
    if (signature_of(counting, outcome) == finding.signature) return prober_.script(counting, outcome);
  }
  return prober_.script(finding.witness, seen);
}

void Reproducers::attach(Finding& finding) {
  if (!prober_.info().writes_reproducers || !finding.confirmed() || finding.waiver) return;
  const auto [entry, is_new] = written_.try_emplace({case_text(finding.witness), finding.outcome.mode});
  if (is_new) entry->second = write(finding);
  finding.reproducer = entry->second.text;
  if (!entry->second.why_not.empty()) finding.outcome.evidence.emplace_back("no script", entry->second.why_not);
}

}  // namespace slicecheck
