// One backend's part of a baseline, in force.
#pragma once

#include <string>
#include <vector>

#include "harness/baseline/baseline_file.h"
#include "harness/report/results.h"

namespace slicecheck {

// A backend's name without the folders of its file, which differ from one machine to the next.
std::string portable_name(const std::string& backend);

class Gate {
 public:
  // Runs the witness of each of the waivers that are filed under `name`, in a fresh process. Those that pass are fixed,
  // and waive nothing.
  Gate(Baseline& baseline, std::string name, WorkerSpec spec, BackendInfo info, Worker& worker);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  // The backend's, with the waivers.
  const WorkerSpec& spec() const { return spec_; }

  bool is_empty() const { return standing_.empty() && fixed_.empty(); }

  // Null if there is none.
  const BaselineEntry* entry_for(const Case& c, Verdict verdict, int mode) const;
  // The finding's own waiver, or one that can be seen to apply only once the cause is known.
  const Waiver* waiver_of(const Finding& finding) const;

  std::vector<Fixed> fixed() const;

  // Takes the fixed waivers out of the baseline, and adds some for the new findings. Returns a line for each change.
  // `deck` must be a random one.
  std::vector<std::string> update(const std::vector<Finding>& findings, const DeckSpec& deck,
                                  const UnstatedLimits& limits);

 private:
  bool is_fixed(const BaselineEntry& entry, Worker& worker) const;
  const BaselineEntry* culprit_behind(const Finding& finding) const;
  const BaselineEntry& add(BaselineEntry entry, const Finding& finding, uint32_t modes);
  void add_by_condition(std::vector<Finding> findings, const DeckSpec& deck, const UnstatedLimits& limits,
                        std::vector<std::string>& changes);

  Baseline& baseline_;
  std::string name_;
  WorkerSpec spec_;
  BackendInfo info_;
  std::vector<const BaselineEntry*> standing_, fixed_;
};

}  // namespace slicecheck
