// One failing case, as a run met it.
#pragma once

#include <cstdint>

#include "harness/cases/reader.h"
#include "harness/run/board.h"

namespace slicecheck {

struct Hit {
  FiledCase filed;
  Record record;
  uint64_t index;       // in the run
  uint64_t ran_before;  // the cases that this backend had run by then
};

}  // namespace slicecheck
