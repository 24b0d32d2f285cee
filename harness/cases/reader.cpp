#include "harness/cases/reader.h"

#include <algorithm>

#include "harness/cases/input_error.h"
#include "harness/cases/json_file.h"

namespace slicecheck {

namespace fs = std::filesystem;

std::vector<fs::path> files_under(const fs::path& folder, std::initializer_list<std::string_view> endings) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && std::ranges::count(endings, ending_of(*entry)) > 0) {
      files.push_back(*entry);
    }
  }
  std::ranges::sort(files);
  return files;
}

CaseReader::CaseReader(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (path != "-" && !fs::exists(path)) throw InputError(path + ": no such file or folder");
    if (path == "-" || !fs::is_directory(path)) {
      files_.emplace_back(path);
    } else {
      std::ranges::move(files_under(path, {".json", ".jsonl"}), std::back_inserter(files_));
    }
  }
}

CaseReader::~CaseReader() = default;

std::optional<FiledCase> CaseReader::next() {
  std::optional<FiledCase> filed;
  while (!file_ || !file_->read_next([&](const Json& json) { filed = {case_from_json(json), file_->origin()}; })) {
    file_.reset();
    if (files_.empty()) break;
    const std::string path = files_.front(), ending = ending_of(path);
    files_.pop_front();
    if (ending == ".onnx" || ending == ".csv" || ending == ".tsv")
      throw InputError(path + ": this is no case file; `slicecheck import` makes one of it");
    file_ = std::make_unique<JsonFile>(path);
  }
  return filed;
}

}  // namespace slicecheck
