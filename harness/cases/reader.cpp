#include "harness/cases/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <system_error>
#include <utility>

#include "harness/cases/input_error.h"
#include "harness/cases/json.h"

namespace slicecheck {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxNesting = 64;

std::string ending(const fs::path& path) {
  std::string text = path.extension().string();
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::vector<fs::path> case_files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!entry.is_directory() && !hidden && (ending(entry) == ".json" || ending(entry) == ".jsonl"))
      files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
}

// Parses one case or an array of cases, and follows the parser through the text to know the line of each key.
class Document {
 public:
  Document(const std::string& text, const std::string& name, int64_t first_line)
      : text_(text), name_(name), stream_(text), line_(first_line) {}

  void parse_into(std::deque<FiledCase>& cases) {
    try {
      if (text_.find('\0') != std::string::npos)
        throw InputError("this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
      const auto follow = [&](int depth, Json::parse_event_t event, Json& json) {
        return on_event(depth, event, json, cases);
      };
      const Json rest = Json::parse(stream_, follow);
    } catch (const KeyError& error) {
      const auto found = key_lines_.find(error.key());
      fail(found == key_lines_.end() ? case_line_ : found->second, error.what());
    } catch (const InputError& error) {
      fail(current_line(), error.what());
    } catch (const Json::exception& error) {
      const std::string_view what = error.what();  // "[json.exception...] parse error at line 1, column 2: ..."
      const size_t column = what.find("column ");
      const std::string_view detail = what.substr(column != std::string_view::npos ? column : what.find(' ') + 1, 200);
      const bool cut_short = stream_.eof() && text_.find('\n') == std::string::npos;
      fail(current_line(), fmt::format("not valid JSON: {}{}", detail,
                                       cut_short ? " (only in a .json file may a case span lines)" : ""));
    }
  }

 private:
  [[noreturn]] void fail(int64_t line, std::string_view problem) const {
    throw InputError(fmt::format("{}:{}: {}", name_, line, problem));
  }

  // The line of the last character that the parser has read.
  int64_t current_line() {
    const ptrdiff_t read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    const ptrdiff_t last = std::max(read - 1, counted_);
    line_ += std::count(text_.begin() + counted_, text_.begin() + last, '\n');
    counted_ = last;
    return line_;
  }

  // Returns whether the parser is to keep the value. A finished case is not kept.
  bool on_event(int depth, Json::parse_event_t event, const Json& json, std::deque<FiledCase>& cases) {
    using enum Json::parse_event_t;
    if (depth > kMaxNesting)
      throw InputError(fmt::format("the JSON is nested more than {} deep, the limit", kMaxNesting));
    if (depth == 0 && (event == array_start || event == array_end)) {
      case_depth_ = 1;
    } else if (event == key) {
      note_key(depth, json.get<std::string>());
    } else if (depth == case_depth_) {
      if (event == object_start || event == array_start) {
        case_line_ = current_line();
        key_lines_.clear();
        keys_.clear();
        return true;
      }
      cases.push_back({case_from_json(json), fmt::format("{}:{}", name_, case_line_)});
      return false;
    } else if (event == array_start) {
      keys_.resize(depth - case_depth_ + 1);  // an empty name, so that objects in a list do not share keys
    }
    return true;
  }

  void note_key(int depth, const std::string& name) {
    keys_.resize(depth - case_depth_);
    keys_.back() = name;
    if (std::ranges::count(keys_, "") > 0) return;
    std::string path;
    for (const std::string& part : keys_) path += (path.empty() ? "" : ".") + part;
    if (!key_lines_.insert_or_assign(path, current_line()).second) throw KeyError(path, "it is given twice");
  }

  const std::string& text_;
  const std::string& name_;
  std::istringstream stream_;
  int64_t line_, case_line_ = 0;
  ptrdiff_t counted_ = 0;
  int case_depth_ = 0;
  std::vector<std::string> keys_;
  std::map<std::string, int64_t> key_lines_;
};

}  // namespace

CaseReader::CaseReader(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (path != "-" && !fs::exists(path)) throw InputError(path + ": no such file or folder");
    if (path == "-" || !fs::is_directory(path)) {
      files_.emplace_back(path);
    } else {
      std::ranges::move(case_files_under(path), std::back_inserter(files_));
    }
  }
}

bool CaseReader::open_next_file() {
  if (files_.empty()) return false;
  const fs::path path = std::move(files_.front());
  files_.pop_front();
  whole_file_ = ending(path) == ".json";
  line_ = 0;
  if (path == "-") {
    name_ = "<stdin>";
    stream_ = &std::cin;
    return true;
  }
  name_ = path.string();
  file_ = std::ifstream(path, std::ios::binary);
  if (!file_) throw InputError(name_ + ": " + std::generic_category().message(errno));
  stream_ = &file_;
  return true;
}

void CaseReader::parse(const std::string& text) {
  ++line_;
  const bool blank = text.find_first_not_of(" \t\r\n", text.starts_with("\xef\xbb\xbf") ? 3 : 0) == std::string::npos;
  if (!blank) Document(text, name_, line_).parse_into(ready_);
}

std::optional<FiledCase> CaseReader::next() {
  while (ready_.empty()) {
    if (stream_ == nullptr && !open_next_file()) return std::nullopt;
    std::string text;
    if (whole_file_) {
      parse({std::istreambuf_iterator<char>(*std::exchange(stream_, nullptr)), {}});
    } else if (std::getline(*stream_, text)) {
      std::istringstream lines(text + (text.ends_with('\r') ? "" : "\r"));  // a line ends with LF, CRLF or CR
      while (std::getline(lines, text, '\r')) parse(text);
    } else if (std::exchange(stream_, nullptr)->bad()) {
      throw InputError(name_ + ": reading failed");
    }
  }
  FiledCase filed = std::move(ready_.front());
  ready_.pop_front();
  return filed;
}

}  // namespace slicecheck
