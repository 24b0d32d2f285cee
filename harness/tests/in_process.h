// Built-in backends, loaded into the test's own process.
#pragma once

#include <ostream>
#include <string>

#include "harness/casefile/case_json.h"
#include "harness/execute/judge.h"
#include "harness/worker/library.h"
#include "reference/reference.h"

namespace slicecheck {

// RapidCheck prints a failing case with this, as a line that `slicecheck replay` reads.
inline std::ostream& operator<<(std::ostream& stream, const Case& c) { return stream << case_text(c); }

struct Loaded {
  explicit Loaded(const std::string& name)
      : backend(load_backend(BUILD_DIR "/lib/slicecheck/backend-" + name + ".so")) {}

  Verdict run_all_patterns(const Case& c) { return judge.run_all_patterns(c, reference::resolve(c.call)).verdict; }

  slicecheck_backend backend;
  Heartbeat heartbeat;
  Judge judge{backend, heartbeat};
};

}  // namespace slicecheck
