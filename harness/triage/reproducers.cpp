#include "harness/triage/reproducers.h"

#include "harness/casefile/case_json.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

// The case on the numbers 1, 2, 3 and so on, which are easier to read than random bits. Unwritten memory often holds 0.
Case with_counting_data(Case c) {
  const Dtype dtype = c.call.dtype;
  int64_t next = 1;
  const auto count_on = [&](const Ints& shape) {
    Bytes bytes;
    for (int64_t left = element_count(shape); left > 0; --left) {
      const Element element = encode(dtype, {static_cast<long double>(dtype == Dtype::kBool ? 1 : next++)});
      bytes.insert(bytes.end(), element.begin(), element.begin() + width_bytes(dtype));
    }
    return bytes;
  };
  if (has_input(c.call.op)) c.data.bytes = count_on(c.call.shape);
  if (has_value(c.call.op) && !c.call.value.index) c.data.value_bytes = count_on(c.call.value.shape);
  return c;
}

}  // namespace

Worker::Script Reproducers::write(const Finding& finding) {
  const Outcome& seen = finding.outcome;
  if (!prober_.has_time_for_worker()) return {.why_not = "there was no time to load the backend again"};
  if (seen.verdict != Verdict::kTimeout && (!seen.worker_died || !prober_.is_out_of_time()) &&
      !has_scalar(finding.witness.call.op)) {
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
