// Tries cases on a backend for triage, and counts what that costs.
//
// Effort is bounded by this count and not by the clock, so findings repeat. Only the end of a timed run, or a second
// Ctrl-C, cuts it short.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "harness/run/worker.h"
#include "harness/triage/waivers.h"

namespace slicecheck {

// How a case fails. Shrinking keeps it.
struct Failure {
  Verdict verdict = Verdict::kPass;
  uint16_t symptom = kPlainSymptom;
  const Waiver* waiver = nullptr;
  bool operator==(const Failure&) const = default;
};

class Prober {
 public:
  Prober(const WorkerSpec& spec, BackendInfo info) : spec_(spec), info_(std::move(info)), worker_(spec) {}

  const BackendInfo& info() const { return info_; }
  Failure failure_of(const Case& c, Verdict verdict, uint16_t symptom, int mode) const;

  // A close look, with the whole timeout unless another is given.
  Outcome look_at(const Case& c, uint32_t modes = kAllModes) {
    return worker_.examine(c, spec_.timeout_seconds, modes);
  }
  Outcome confirm(const Case& c, uint32_t modes = kAllModes, std::optional<double> timeout_seconds = {});
  // The modes in which the case fails, given the outcome of one. Each is tried alone, so a crash hides none.
  uint32_t failing_modes(const Case& c, const Outcome& known);
  Worker::Script script(const Case& c, const Outcome& outcome) { return worker_.script(c, outcome); }

  // Starts a new count, of probes in these modes. A large case gets one call, against the guard on `side`, as does any
  // case of a backend that compiles.
  void begin(Side side, bool always_fresh, uint32_t modes, std::optional<double> timeout_seconds = {});
  bool exhausted() const;
  // Nothing if the case did not run, or the count is spent.
  std::optional<Outcome> probe(const Case& c);
  // The same with one call, in this mode, as in fuzzing.
  std::optional<Outcome> glance(const Case& c, Side side, int mode);
  // Whether the case fails in just this way.
  bool fails(const Case& c, const Failure& failure);

 private:
  std::optional<Outcome> charged(const Case& c, Outcome outcome, bool fresh);

  WorkerSpec spec_;
  BackendInfo info_;
  Worker worker_;
  int64_t budget_ = 0;
  Side side_ = Side::kBack;
  bool always_fresh_ = false;
  uint32_t modes_ = kAllModes;
  std::unordered_map<std::string, Outcome> remembered_;  // of a backend that compiles, by modes and call
  double timeout_seconds_ = 0;
};

// Where calls are dear, a witness of this size is not worth more of them.
inline constexpr int64_t kSmallElements = 32;

// The input's elements, as shrinking counts them.
inline int64_t size_of(const Case& c) {
  int64_t elements = 1;
  for (const int64_t side : c.call.shape) elements *= std::max<int64_t>(side, 1);
  return elements;
}

}  // namespace slicecheck
