// The rule that a small kernel breaks.
#pragma once

#include <string>

#include "impl/ascend/tests/bench.h"

namespace slicecheck::ascend_sim {

// Its name, or "none".
inline std::string broken_rule(const std::function<void(Core&)>& kernel) {
  try {
    Bench().run(1, kernel);
  } catch (const Fault& fault) {
    return std::string(name(fault.rule()));
  }
  return "none";
}

}  // namespace slicecheck::ascend_sim
