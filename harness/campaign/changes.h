// What has changed between two runs, by their JSON reports.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "harness/casefile/case_json.h"

namespace slicecheck {

struct Changes {
  struct Pair {
    std::string old_name, old_version, new_name, new_version;
  };

  std::vector<Pair> backends;
  // Findings, as the reports have them. An untested one is gone from a run that has tested less.
  std::vector<Json> added, worse, unchanged, fixed, untested;
  // Sentences.
  std::vector<std::string> fails_more, tested_less, notes;
};

// Throws InputError.
Changes changes_between(const std::string& older_path, const std::string& newer_path);

}  // namespace slicecheck
