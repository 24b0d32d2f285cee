// Reads cases from files and folders.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "harness/cases/case.h"

namespace slicecheck {

struct FiledCase {
  Case c;
  std::string origin;  // "file:line"
};

// JSON Lines are read as they are asked for, so memory does not grow with the file. Throws InputError.
class CaseReader {
 public:
  // A folder stands for the .json and .jsonl files under it, in name order, and "-" for standard input.
  explicit CaseReader(const std::vector<std::string>& paths);

  std::optional<FiledCase> next();

  // Those that it has not opened yet.
  const std::deque<std::filesystem::path>& files() const { return files_; }

 private:
  bool open_next_file();
  void parse(const std::string& text);

  std::deque<std::filesystem::path> files_;
  std::deque<FiledCase> ready_;
  std::ifstream file_;
  std::istream* stream_ = nullptr;
  std::string name_;
  bool whole_file_ = false;
  int64_t line_ = 0;  // where the text being parsed starts
};

}  // namespace slicecheck
