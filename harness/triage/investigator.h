// Turns one failing case into a finding: confirms it, shrinks it, and learns where else it occurs.
#pragma once

#include <cstdint>
#include <optional>

#include "harness/run/worker.h"
#include "harness/triage/finding.h"

namespace slicecheck {

struct Investigation {
  Finding finding;
  DialectSet dialects = DialectSet().set();  // less those in which the witness is seen to pass
  DtypeSet dtypes = DtypeSet().set();
};

// Its effort is bounded by a count of probes, never by the clock, so its results repeat.
class Investigator {
 public:
  Investigator(const WorkerSpec& spec, BackendInfo info, const Scope& scope)
      : spec_(spec), info_(std::move(info)), scope_(scope), worker_(spec) {}

  // A case from a file keeps its dialect and dtype. A generated one moves to the simplest in the scope that still fail.
  Investigation investigate(const FiledCase& hit, Verdict seen);

  const Waiver* waiver_of(const Call& call, const Ruling& ruling, Verdict verdict) const {
    return waiver_for(spec_.name, info_.version, call, ruling, verdict);
  }

  Outcome look_at(const Case& c) { return worker_.examine(c, spec_.timeout_seconds); }

 private:
  // The same, in a fresh worker unless the fault is known.
  Outcome confirm(const Case& c);
  // Whether the case fails as the one under investigation does. Nothing if it did not run.
  std::optional<bool> fails(const Case& c);
  Case shrink(Case c);
  Case simplest_variant(Case c);
  std::optional<Case> in_dialect(const Case& c, size_t dialect) const;
  std::optional<Case> in_dtype(const Case& c, size_t dtype) const;
  template <class Set, class Variant>
  Set spread(size_t own, Variant variant);

  WorkerSpec spec_;
  BackendInfo info_;
  Scope scope_;
  Worker worker_;

  Verdict verdict_ = Verdict::kPass;
  const Waiver* waiver_ = nullptr;
  int64_t budget_ = 0;
};

}  // namespace slicecheck
