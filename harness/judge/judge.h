// Gives cases to a backend in this process: in its own dialect or translated, in each of its modes.
#pragma once

#include <slicecheck/backend.h>

#include <cstdint>

#include <string>
#include <vector>

#include "harness/cases/capabilities.h"
#include "harness/judge/trial.h"

namespace slicecheck {

// A backend's `modes` or `paths`.
std::vector<std::string> names_in(const char* const* list);

Capabilities capabilities_of(const slicecheck_backend& backend);

// One call's cost, as the backend models it.
struct ModelledCall {
  int mode;
  uint64_t paths;
  slicecheck_model model;
};

class Judge {
 public:
  // Of the backend's modes, it runs those named in `modes`, or all if it has none of them.
  Judge(const slicecheck_backend& backend, Pulse& pulse, const std::vector<std::string>& modes = {});

  // One call a mode, with the buffers against one guard. A wrong element comes with no evidence.
  Outcome check(const Case& c, const Ruling& ruling, Side side, uint32_t modes = kAllModes);

  // A close look: both guards and every coat of data, with a wrong element traced to its source. The case's earlier
  // calls are made first.
  Outcome examine(const Case& c, const Ruling& ruling, uint32_t modes = kAllModes);

  // As check(), with each buffer at the start of a page. Adds the cost of each mode that has a model.
  Outcome model(const Case& c, const Ruling& ruling, std::vector<ModelledCall>& calls);

  // One call a mode, as a benchmark makes it. Adds the modes that pass.
  Outcome qualify(const Case& c, const Ruling& ruling, int threads, std::vector<int>& modes);

  const std::vector<int>& modes() const { return modes_; }

  const char* guard_at(const void* address) const { return trial_.guard_at(address); }

 private:
  template <class RunMode>
  Outcome in_each_mode(const Case& c, const Ruling& ruling, RunMode run, uint32_t modes = kAllModes);
  Outcome examine_alone(const Case& c, const Ruling& ruling, uint32_t modes);
  Evidence explain_wrong_element(const Case& c, const Call& call, const Answer& answer, Setting setting,
                                 const Difference& difference);
  std::string trace(const Case& c, const Call& call, const Answer& answer, Setting setting,
                    const Difference& difference);

  Capabilities capabilities_;
  Pulse& pulse_;
  Trial trial_;
  std::vector<int> modes_;
};

}  // namespace slicecheck
