// A backend in a run, with the waivers that stand for it.
#pragma once

#include <string>
#include <vector>

#include "harness/gate/baseline.h"
#include "harness/gate/gate.h"
#include "harness/triage/prober.h"

namespace slicecheck {

struct GatedBackend {
  GatedBackend(const WorkerSpec& worker_spec, const BackendInfo& backend_info)
      : spec(worker_spec), info(backend_info), prober(spec, info), waivers(built_in_waivers(spec.name, info.version)) {}

  // The gate's word on a failure, after the retries that it asks for. No budget or deadline keeps those from being
  // made.
  Decision gate(const Case& c, const Phrases& phrases, Failure& failure);

  // Whether a waiver is about the call and its failure alone. These two are safe on any thread.
  bool waives(const Case& c, const Phrases& phrases, const Failure& failure) const;
  bool waives_hang(const Case& c, int mode) const;

  uint32_t modes() const { return chosen_modes(info.modes, spec.modes); }
  // Those of its modes that have one of the names; with no name, all.
  uint32_t modes_named(const std::vector<std::string>& names) const;
  // Whether a baseline means this backend by the name.
  bool answers_to(const std::string& name) const { return name == baseline_name || name == spec.name; }

  const WorkerSpec spec;
  const BackendInfo info;
  std::string baseline_name;
  Prober prober;
  std::vector<Waiver> waivers;  // they do not change while cases run
};

// Of a call that the prober has made.
Failure failure_of(const Case& c, const Outcome& outcome);

}  // namespace slicecheck
