// What a run is asked to do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/generate/case_sequence.h"
#include "harness/worker/worker.h"

namespace slicecheck {

struct RunOptions {
  std::string program, command_name;
  SequenceSpec::Kind sequence_kind = SequenceSpec::Kind::kRandom;
  std::vector<std::string> paths;     // with none, cases are generated
  std::vector<std::string> backends;  // with none, the default ones
  std::vector<std::string> modes;
  std::vector<std::string> near;  // files of the cases that generated ones are to be near
  Scope scope;
  std::optional<uint64_t> cases, seed;
  std::optional<double> seconds;
  std::optional<size_t> jobs;
  std::optional<std::string> corpus, baseline, keep;
  std::optional<std::pair<uint64_t, uint64_t>> shard;  // which, from 1, and of how many
  std::string python;
  int64_t max_rank = 2, max_side = 3, max_length = 130, max_step = 17;
  double timeout_seconds = kDefaultTimeoutSeconds;
  double memory_gib = kDefaultMemoryGib;
  bool verbose = false, update_baseline = false;
  bool compares = false;  // whether to look for unspecified cases on which backends differ

  // How long it is to take, if the clock is what ends it.
  std::optional<double> time_limit() const {
    constexpr double kDefaultSeconds = 10;
    const bool is_endless = paths.empty() && sequence_kind == SequenceSpec::Kind::kRandom && !cases;
    return seconds ? seconds : is_endless ? std::optional(kDefaultSeconds) : std::nullopt;
  }
};

// Throws InputError unless each named mode is `known` to a chosen backend.
void check_modes(const RunOptions& options, const std::vector<std::string>& known);

}  // namespace slicecheck
