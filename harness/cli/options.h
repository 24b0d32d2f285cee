// The command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/cases/case.h"

namespace slicecheck {

enum ExitStatus : uint8_t { kExitConform = 0, kExitFindings = 1, kExitUsage = 2, kExitBackend = 3 };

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

struct Options {
  Command command = Command::kFuzz;
  std::string command_name;
  std::vector<std::string> paths;     // with none, cases are generated
  std::vector<std::string> backends;  // with none, the default ones
  std::vector<std::string> modes, reports;
  std::vector<std::string> near;   // files of the cases that generated ones are to be near
  std::vector<std::string> sizes;  // for a model's symbolic dimensions, each NAME=N or N
  std::string out, outputs;        // where a command writes, and where `judge` reads
  Scope scope;
  std::optional<uint64_t> cases, seed;
  std::optional<double> seconds;
  std::optional<size_t> jobs;
  std::optional<std::string> corpus, baseline;
  std::optional<std::pair<uint64_t, uint64_t>> shard;  // which, from 1, and of how many
  std::string python;
  int64_t max_rank = 2, max_side = 3, max_length = 130, max_step = 17;
  int threads = 1;
  int64_t growth = 0;
  double timeout_seconds = 10;
  bool verbose = false, update_baseline = false;
};

// Nothing if it has answered --help or --version. Throws InputError.
std::optional<Options> parse_options(int argc, char** argv);

// These throw InputError too. `known` is the modes of the chosen backends.
void check_report_paths(const Options& options);
void check_modes(const Options& options, const std::vector<std::string>& known);

}  // namespace slicecheck
