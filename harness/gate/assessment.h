// What a whole run comes to. The exit status and every report's verdict come from here.
#pragma once

#include <string>
#include <vector>

#include "harness/results/results.h"

namespace slicecheck {

enum ExitStatus : uint8_t { kExitConform = 0, kExitFindings = 1, kExitUsage = 2, kExitIncomplete = 3 };

// Something that was asked for and not judged.
struct Gap {
  std::string backend;  // empty if it is of the whole run
  std::string text;     // a sentence without its full stop, which may hold a user's words
};

struct Assessment {
  enum class State : uint8_t { kPassed, kFailed, kIncomplete };

  State state = State::kPassed;
  std::vector<Gap> gaps;  // a run that has failed may have some too

  const char* name() const { return std::array{"passed", "failed", "incomplete"}.at(ordinal(state)); }
};

// It goes by the gate's counts, and never by how failures were grouped.
Assessment assess(const Results& results);

// Whether it has failed, by the same counts.
inline bool has_failed(const BackendResults& backend) { return backend.tally.all.findings + backend.changed_pins > 0; }

// The modes that ran no valid case, which is a gap only if they were named.
std::vector<std::string> idle_modes(const BackendResults& backend);

struct Share {
  uint64_t part = 0, whole = 0;
};

// Whether two samples differ by more than chance: by five standard errors, and by a fiftieth of the greater.
bool is_clearly_less(Share one, Share other);

}  // namespace slicecheck
