// A folder of cases for a device that cannot run the harness: their inputs go out as .npy files, and outputs come back.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "harness/execute/input_data.h"
#include "harness/execute/outcome.h"
#include "harness/tools/convert/script.h"

namespace slicecheck {

// It lists the cases, each with the name of its folder under this key.
inline constexpr const char *kManifest = "cases.jsonl", *kFolderKey = "folder";

class Bundle {
 public:
  explicit Bundle(const std::string& python) : numpy_("npy_files.py", python) {}

  // Makes the folder, with all that a device needs to run the case. The answer is not among that.
  void write_inputs(const Case& c, const std::filesystem::path& folder);

  // Nothing if no answer has come back. Throws InputError if one cannot be read, or if there are two.
  std::optional<Outcome> judge(const Case& c, const std::filesystem::path& folder);

 private:
  Script numpy_;
  InputData data_;
  std::string reason_;  // an outcome's, until the next one
};

}  // namespace slicecheck
