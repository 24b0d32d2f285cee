// Built-in backends, loaded into the test's own process.
#pragma once

#include <ostream>
#include <string>

#include "harness/cases/json.h"
#include "harness/judge/judge.h"
#include "harness/run/library.h"
#include "reference/reference.h"

namespace slicecheck {

// RapidCheck prints a failing case with this, as a line that `slicecheck replay` reads.
inline std::ostream& operator<<(std::ostream& stream, const Case& c) { return stream << case_text(c); }

struct Loaded {
  explicit Loaded(const std::string& name)
      : backend(load_backend(BUILD_DIR "/lib/slicecheck/backend-" + name + ".so")) {}

  Verdict examine(const Case& c) { return judge.examine(c, reference::resolve(c.call)).verdict; }

  slicecheck_backend backend;
  Pulse pulse;
  Judge judge{backend, pulse};
};

}  // namespace slicecheck
