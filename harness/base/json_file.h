// Reads JSON as users save it, within limits, and says on which line a mistake is.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "harness/base/json.h"
#include "harness/base/text_cursor.h"

namespace slicecheck {

// Limits on one value, such as a case. They bound the memory and the time that any text can take.
inline constexpr int64_t kMaxJsonBytes = 64 << 20, kMaxJsonValues = 5'000'000;
inline constexpr size_t kMaxJsonNesting = 64, kMaxJsonKeys = 1024;

// The file's ending with its dot, in lower case.
std::string ending_of(const std::filesystem::path& file);

// Every member throws InputError as "file:line: problem", and gives that form to one that `use` throws. The line is
// that of a KeyError's key, such as "args.begin" or "list[0].id", and otherwise the value's first.
class JsonFile {
 public:
  using Use = std::function<void(const Json&)>;

  // "-" is standard input. In a .jsonl file a value cannot span lines.
  explicit JsonFile(const std::string& path);

  // The one value that the file holds.
  void read_whole(const Use& use);
  // The next of the file's values, where a list stands for its entries. False at the end.
  bool read_next(const Use& use);

  // "file:line", where the value that was read last starts.
  std::string origin() const { return name_ + ":" + std::to_string(first_line_); }

 private:
  enum class Place : uint8_t { kOutsideList, kAfterBracket, kAfterEntry };

  int skip_space();
  bool find_entry();
  bool read(bool whole, const Use& use);

  TextCursor cursor_;
  std::string name_;
  bool one_a_line_;
  Place place_ = Place::kOutsideList;
  int64_t first_line_ = 1;
};

}  // namespace slicecheck
