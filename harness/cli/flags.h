// The command line.
#pragma once

#include <optional>

#include "harness/tools/commands.h"

namespace slicecheck {

// Its text may have several lines, and is safe to print.
class UsageError : public InputError {
 public:
  using InputError::InputError;
};

// Nothing if it has answered --help or --version. Throws InputError.
std::optional<Options> parse_options(int argc, char** argv);

}  // namespace slicecheck
