#include "harness/triage/prober.h"

#include "harness/cases/json.h"
#include "harness/generate/admit.h"
#include "harness/run/interrupt.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

// The unit is a probe of a small case.
constexpr int64_t kBudget = 30'000, kRestartCost = 60, kTimeoutCost = 1'000, kBytesPerUnit = 32768;
constexpr int64_t kCompileCost = 75;
constexpr int64_t kLargeElements = 2048;
// Of the 10 s by which a run may overrun, this much is for probing.
constexpr double kMostOvertimeSeconds = 7;

}  // namespace

Failure Prober::failure_of(const Case& c, Verdict verdict, uint16_t symptom, int mode) const {
  const Waiver* built_in = waiver_for(spec_.name, info_.version, c.call, reference::resolve(c.call), verdict);
  return {verdict, symptom,
          built_in != nullptr || !spec_.waiver_for ? built_in : spec_.waiver_for(c, verdict, symptom, mode)};
}

Outcome Prober::confirm(const Case& c, uint32_t modes, std::optional<double> timeout_seconds) {
  worker_.stop();
  return worker_.examine(c, timeout_seconds.value_or(spec_.timeout_seconds), modes);
}

uint32_t Prober::failing_modes(const Case& c, const Outcome& known) {
  uint32_t failing = 1U << known.mode;
  for (size_t mode = 0; mode < info_.modes.size(); ++mode) {
    if (mode == known.mode) continue;
    const uint32_t one = 1U << mode;
    const Outcome outcome =
        info_.compiles ? worker_.glance(c, known.side, spec_.timeout_seconds, one) : look_at(c, one);
    if (is_finding(outcome.verdict)) failing |= one;
  }
  return failing;
}

void Prober::begin(Side side, bool always_fresh, uint32_t modes, std::optional<double> timeout_seconds) {
  modes_ = modes;
  budget_ = kBudget;
  side_ = side;
  always_fresh_ = always_fresh;
  // A probe that hangs is only passed over, so it need not be waited out.
  timeout_seconds_ = timeout_seconds.value_or(spec_.pace->impatient && !info_.compiles ? spec_.timeout_seconds / 10
                                                                                       : spec_.timeout_seconds);
}

bool Prober::exhausted() const {
  return budget_ <= 0 || interrupt_count() > 1 || overtime_seconds() > kMostOvertimeSeconds;
}

std::optional<Outcome> Prober::probe(const Case& c) {
  if (exhausted()) return std::nullopt;
  const bool fresh = always_fresh_ || !c.earlier.empty();
  std::string key;
  if (info_.compiles && !fresh) {
    const Admission admission = admit(info_.capabilities, c, reference::resolve(c.call));
    if (!admission.refusal.empty()) return std::nullopt;
    key = std::to_string(modes_) + case_text({admission.translation.value_or(c.call)});
    if (const auto known = remembered_.find(key); known != remembered_.end()) return known->second;
  }
  if (fresh) worker_.stop();
  const int64_t elements = reference::element_count(c.call.shape);
  Outcome outcome = (elements > kLargeElements || info_.compiles) && c.earlier.empty()
                        ? worker_.glance(c, side_, timeout_seconds_, modes_)
                        : worker_.examine(c, timeout_seconds_, modes_);
  std::optional<Outcome> result = charged(c, std::move(outcome), fresh);
  if (result && !key.empty()) remembered_.emplace(std::move(key), *result);
  return result;
}

std::optional<Outcome> Prober::glance(const Case& c, Side side, int mode) {
  if (exhausted()) return std::nullopt;
  return charged(c, worker_.glance(c, side, timeout_seconds_, 1U << mode), false);
}

std::optional<Outcome> Prober::charged(const Case& c, Outcome outcome, bool fresh) {
  budget_ -= 1 + reference::element_count(c.call.shape) * width_bytes(c.call.dtype) / kBytesPerUnit +
             std::ssize(c.earlier) / 2;
  if (outcome.worker_died && outcome.verdict == Verdict::kTimeout) budget_ -= kTimeoutCost;
  if (fresh || outcome.worker_died) budget_ -= kRestartCost;
  if (outcome.verdict == Verdict::kUnsupported) return std::nullopt;
  if (info_.compiles) budget_ -= kCompileCost * (1 + std::ssize(c.earlier) * std::ssize(info_.modes));
  return outcome;
}

bool Prober::fails(const Case& c, const Failure& failure) {
  const std::optional<Outcome> outcome = probe(c);
  return outcome && outcome->verdict == failure.verdict &&
         failure_of(c, outcome->verdict, outcome->symptom, outcome->mode) == failure;
}

}  // namespace slicecheck
