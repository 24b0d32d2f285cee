// What `model` prints and writes. Every form says that its figures are modelled.
#pragma once

#include <slicecheck/backend.h>

#include <cstdint>
#include <string>
#include <vector>

#include "harness/execute/outcome.h"

namespace slicecheck {

// One case in one mode of one backend.
struct ModelRow {
  std::string id, backend, mode;
  std::vector<std::string> paths;
  int64_t output_bytes = 0;
  int64_t wanted_bytes = 0;  // of the 32-byte blocks that hold a byte which has to be read or written
  slicecheck_model model{};
};

// A case that a backend did not pass has no cost.
struct Unmodelled {
  std::string id, backend;
  Verdict verdict;
};

struct ModelResults {
  std::vector<ModelRow> rows;
  std::vector<Unmodelled> others;
};

std::string model_text(const ModelResults& results);
std::string model_json(const ModelResults& results);

}  // namespace slicecheck
