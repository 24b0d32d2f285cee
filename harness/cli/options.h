// The command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/campaign/run_options.h"
#include "harness/cases/input_error.h"
#include "harness/gate/assessment.h"

namespace slicecheck {

enum class Command : uint8_t {
  kFuzz,
  kReplay,
  kCompare,
  kExhaust,
  kSweep,
  kModel,
  kBench,
  kBackends,
  kInstall,
  kExplain,
  kImport,
  kRecord,
  kExport,
  kJudge,
  kMerge,
  kDiff
};

struct Options : RunOptions {
  Command command = Command::kFuzz;
  std::vector<std::string> reports;
  std::vector<std::string> sizes;  // for a model's symbolic dimensions, each NAME=N or N
  std::string out, outputs;        // where a command writes, and where `judge` reads
  int threads = 1;
  int64_t growth = 0;
};

// Its text may have several lines, and is safe to print.
class UsageError : public InputError {
 public:
  using InputError::InputError;
};

// Nothing if it has answered --help or --version. Throws InputError.
std::optional<Options> parse_options(int argc, char** argv);

// Throws InputError.
void check_report_paths(const Options& options);

}  // namespace slicecheck
