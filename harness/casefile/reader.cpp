#include "harness/casefile/reader.h"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "harness/base/input_error.h"
#include "harness/base/json_file.h"
#include "harness/casefile/case_json.h"

namespace slicecheck {

namespace fs = std::filesystem;

namespace {

// `seen` keeps a link from leading round in a circle, or to the same folder twice.
void add_files(const fs::path& folder, std::set<fs::path>& seen, std::vector<fs::path>& files) {
  if (!seen.insert(fs::canonical(folder)).second) return;
  for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (entry.filename().string().starts_with('.')) continue;
    if (!fs::exists(entry)) throw InputError(entry.string() + ": this link leads nowhere");
    if (fs::is_directory(entry)) {
      add_files(entry, seen, files);
    } else {
      files.push_back(entry);
    }
  }
}

}  // namespace

std::vector<fs::path> files_under(const fs::path& folder, std::initializer_list<std::string_view> endings) {
  std::set<fs::path> seen;
  std::vector<fs::path> files;
  add_files(folder, seen, files);
  std::erase_if(files, [&](const fs::path& file) { return std::ranges::count(endings, ending_of(file)) == 0; });
  return files;
}

CaseReader::CaseReader(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (path != "-" && !fs::exists(path)) throw InputError(path + ": no such file or folder");
    if (path == "-" || !fs::is_directory(path)) {
      files_.emplace_back(path);
    } else {
      const std::vector<fs::path> found = files_under(path, {".json", ".jsonl", ".ndjson"});
      if (found.empty()) throw InputError(fmt::format("no case in {}: it has no .json or .jsonl file", path));
      files_.insert(files_.end(), found.begin(), found.end());
    }
    named_.push_back({path, files_.size()});
  }
}

CaseReader::~CaseReader() = default;

std::optional<FiledCase> CaseReader::next() {
  std::optional<FiledCase> filed;
  while (!file_ || !file_->read_next([&](const Json& json) { filed = {case_from_json(json), file_->origin()}; })) {
    file_.reset();
    if (!named_.empty() && named_.front().end == opened_) {
      if (!named_.front().has_case) throw InputError("no case in " + named_.front().path);
      named_.pop_front();
    }
    if (files_.empty()) return std::nullopt;
    ++opened_;
    const std::string path = files_.front(), ending = ending_of(path);
    files_.pop_front();
    if (ending == ".onnx" || ending == ".csv" || ending == ".tsv")
      throw InputError(path + ": this is no case file; `slicecheck import` makes one of it");
    file_ = std::make_unique<JsonFile>(path);
  }
  named_.front().has_case = true;
  return filed;
}

}  // namespace slicecheck
