// Gives cases to a backend in this process: in its own dialect or translated, in each of its modes.
#pragma once

#include <slicecheck/backend.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/execute/trial.h"
#include "harness/model/capabilities.h"

namespace slicecheck {

// A backend's `modes` or `paths`.
std::vector<std::string> names_in(const char* const* list);

Capabilities capabilities_of(const slicecheck_backend& backend);

// Of a backend's modes, those that are named, or all if it has none of them. With no modes it has one.
uint32_t chosen_modes(const std::vector<std::string>& own, const std::vector<std::string>& named);

// One call's cost, as the backend models it.
struct ModelledCall {
  int mode;
  uint64_t paths;
  slicecheck_model model;
};

class Judge {
 public:
  // It runs the chosen_modes().
  Judge(const slicecheck_backend& backend, Heartbeat& heartbeat, const std::vector<std::string>& modes = {});

  // Each look at a case returns the outcome of one mode: the first that fails, if any does. This gets those of all,
  // each before the next call is made, so that a crash loses none. A failure may be given again, once more is known of
  // it.
  using Observer = std::function<void(const Outcome&)>;
  void observe(Observer observer) { observer_ = std::move(observer); }

  // One call a mode, with the buffers against one guard, or more calls if the case is `rare`, as in screen(). A wrong
  // element has evidence only if it is to be `traced`.
  Outcome check(const Case& c, const Ruling& ruling, GuardSide side, uint32_t modes = kAllModes, bool traced = false,
                bool rare = false);

  // As fuzzing does: one call a mode, or with no `side` one against each guard. A call that fails is made again.
  // A case that is `rare` may be the only one to meet its fault, so if a wrong source could hold the same value there,
  // more calls tell the elements apart.
  Outcome screen(const Case& c, const Ruling& ruling, std::optional<GuardSide> side, uint32_t modes, bool rare = false);

  // Both guards and every data pattern, with a wrong element traced to its source. The case's
  // earlier calls are made first.
  Outcome run_all_patterns(const Case& c, const Ruling& ruling, uint32_t modes = kAllModes);

  // As check(), with each buffer at the start of a page, as benchmarks and cost models have them. Adds each call that
  // passes.
  Outcome run_aligned(const Case& c, const Ruling& ruling, int threads, std::vector<ModelledCall>& calls);

  const std::vector<int>& modes() const { return modes_; }

  const char* guard_at(const void* address) const { return trial_.guard_at(address); }

 private:
  template <class RunMode>
  Outcome in_each_mode(const Case& c, const Ruling& ruling, RunMode run, uint32_t modes = kAllModes);
  bool takes_sparse(const Call& call, int mode);
  void report(Outcome& outcome, int mode);
  Outcome call_once(const Case& c, const Call& call, const Answer& answer, Setting setting, bool traced = false);
  Outcome call_told_apart(const Case& c, const Call& call, const Answer& answer, Setting& setting, bool traced = false);
  Outcome retried(const Case& c, const Call& call, const Answer& answer, Setting setting, Outcome first);
  Outcome run_all_patterns_alone(const Case& c, const Ruling& ruling, uint32_t modes);
  Evidence explain_wrong_element(const Case& c, const Call& call, const Answer& answer, Setting setting,
                                 const Difference& difference);
  std::string trace(const Case& c, const Call& call, const Answer& answer, Setting setting,
                    const Difference& difference);

  Capabilities capabilities_;
  bool compiles_;
  Observer observer_;
  Heartbeat& heartbeat_;
  Trial trial_;
  std::vector<int> modes_;
  std::map<std::pair<Op, int>, bool> takes_sparse_;  // by mode
};

}  // namespace slicecheck
