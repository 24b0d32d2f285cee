// Reads cases from files and folders.
#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.h"

namespace slicecheck {

struct FiledCase {
  Case c;
  std::string origin;  // "file:line"

  std::string id_or_origin() const { return c.labels && !c.labels->id.empty() ? c.labels->id : origin; }
  std::string origin_with_id() const { return origin + (id_or_origin() == origin ? "" : " (" + c.labels->id + ")"); }
};

// Those with one of the endings, in any letter case, in name order. Links are followed. Hidden files and folders are
// passed over.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder,
                                               std::initializer_list<std::string_view> endings);

class JsonFile;

// Cases are read as they are asked for, so memory does not grow with a file. Throws InputError, also for a path
// that gives no case.
class CaseReader {
 public:
  // A folder stands for the .json, .jsonl and .ndjson files under it, in name order, and "-" for standard input.
  explicit CaseReader(const std::vector<std::string>& paths);
  ~CaseReader();

  std::optional<FiledCase> next();

  // Those that it has not opened yet.
  const std::deque<std::filesystem::path>& files() const { return files_; }

 private:
  struct Named {
    std::string path;
    size_t end;  // the number of files up to its last
    bool has_case = false;
  };

  std::deque<Named> named_;
  std::deque<std::filesystem::path> files_;
  size_t opened_ = 0;
  std::unique_ptr<JsonFile> file_;
};

}  // namespace slicecheck
