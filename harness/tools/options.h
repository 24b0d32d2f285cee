// What a command has been asked to do.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/base/input_error.h"
#include "harness/campaign/run_options.h"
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

// Throws InputError.
void check_report_paths(const Options& options);

}  // namespace slicecheck
