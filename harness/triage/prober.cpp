#include "harness/triage/prober.h"

#include "harness/run/interrupt.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

// The unit is a probe of a small case.
constexpr int64_t kBudget = 30'000, kRestartCost = 60, kTimeoutCost = 1'000, kBytesPerUnit = 32768;
constexpr int64_t kLargeElements = 2048;
// Of the 10 s by which a run may overrun, this much is for probing.
constexpr double kMostOvertimeSeconds = 7;

}  // namespace

Failure Prober::failure_of(const Case& c, Verdict verdict, uint16_t symptom) const {
  return {verdict, symptom, waiver_for(spec_.name, info_.version, c.call, reference::resolve(c.call), verdict)};
}

Outcome Prober::confirm(const Case& c, std::optional<double> timeout_seconds) {
  worker_.stop();
  return worker_.examine(c, timeout_seconds.value_or(spec_.timeout_seconds));
}

void Prober::begin(Side side, bool always_fresh, std::optional<double> timeout_seconds) {
  budget_ = kBudget;
  side_ = side;
  always_fresh_ = always_fresh;
  // A probe that hangs is only passed over, so it need not be waited out.
  timeout_seconds_ =
      timeout_seconds.value_or(spec_.pace->impatient ? spec_.timeout_seconds / 10 : spec_.timeout_seconds);
}

bool Prober::exhausted() const {
  return budget_ <= 0 || interrupt_count() > 1 || overtime_seconds() > kMostOvertimeSeconds;
}

std::optional<Outcome> Prober::probe(const Case& c) {
  if (exhausted()) return std::nullopt;
  const bool fresh = always_fresh_ || !c.earlier.empty();
  if (fresh) worker_.stop();
  const int64_t elements = reference::element_count(c.call.shape);
  Outcome outcome = elements > kLargeElements && c.earlier.empty() ? worker_.glance(c, side_, timeout_seconds_)
                                                                   : worker_.examine(c, timeout_seconds_);
  budget_ -= 1 + elements * width_bytes(c.call.dtype) / kBytesPerUnit + std::ssize(c.earlier) / 2;
  if (outcome.worker_died && outcome.verdict == Verdict::kTimeout) budget_ -= kTimeoutCost;
  if (fresh || outcome.worker_died) budget_ -= kRestartCost;
  if (outcome.verdict == Verdict::kUnsupported) return std::nullopt;
  return outcome;
}

bool Prober::fails(const Case& c, const Failure& failure) {
  const std::optional<Outcome> outcome = probe(c);
  return outcome && outcome->verdict == failure.verdict && failure_of(c, outcome->verdict, outcome->symptom) == failure;
}

}  // namespace slicecheck
