// Runs the built program as a user does, in a scratch folder.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "harness/casefile/case_json.h"

namespace slicecheck {

inline constexpr const char* kPlanted = "plugin:" BUILD_DIR "/harness/tests/planted.so";

struct Ran {
  int status;
  std::string out, err;
};

std::string read_file(const std::filesystem::path& file);

class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
  std::string write(const std::string& name, const std::string& text) const;

  // A shell command, with `slicecheck` on its PATH and $PLANTED naming the faulty plug-in.
  Ran shell(const std::string& command) const;
  // What --report report.json wrote.
  Json report() const { return Json::parse(read_file(folder_ / "report.json")); }

 private:
  std::filesystem::path folder_;
};

}  // namespace slicecheck
