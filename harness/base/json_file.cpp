#include "harness/base/json_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

namespace slicecheck {
namespace {

using Lines = std::vector<int64_t>;

constexpr const char* kNotUtf8 = "this is not UTF-8 text; if it is UTF-16 or in a code page, save it as UTF-8";

bool is_line_end(int byte) { return byte == '\n' || byte == '\r'; }

[[noreturn]] void fail_syntax(const TextCursor& cursor, std::string_view problem) {
  throw InputError(fmt::format("not valid JSON: column {}: {}", cursor.column(), problem));
}

// One value's bytes, for the parser. Only the comparison with the end has a meaning.
struct ValueBytes : std::iterator_traits<std::istreambuf_iterator<char>> {
  TextCursor* cursor;
  bool one_a_line;
  bool* ran_out;
  int64_t taken = 0;

  char operator*() const { return static_cast<char>(cursor->peek()); }
  bool operator==(const ValueBytes&) const {
    const int byte = cursor->peek();
    return *ran_out = byte == EOF || (one_a_line && is_line_end(byte));
  }
  ValueBytes& operator++() {
    if (const int byte = cursor->take(); byte == 0 || byte >= 0xfe) throw InputError(kNotUtf8);
    if (++taken > kMaxJsonBytes) {
      throw InputError(
          fmt::format("the {} is longer than {} MiB, the limit", one_a_line ? "line" : "JSON", kMaxJsonBytes >> 20));
    }
    return *this;
  }
};

// Takes the parser's events. The library's own builder has no limits, and keeps the last of two equal keys.
class Builder {
 public:
  Builder(TextCursor& cursor, bool one_a_line) : cursor_(cursor), one_a_line_(one_a_line) {}

  // `lines` gets the line of each key, and of each list or object that is an entry of a list, in the text's order.
  Json parse(Lines& lines) {
    lines_ = &lines;
    const ValueBytes bytes{{}, &cursor_, one_a_line_, &ran_out_};
    Json::sax_parse(bytes, bytes, this, Json::input_format_t::json, false);
    return std::move(open_.front().values.front());
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(int64_t value) { return add(value); }
  bool number_unsigned(uint64_t value) { return add(value); }
  bool number_float(double value, const std::string&) { return add(value); }
  bool string(std::string& value) { return add(value); }
  bool binary(Json::binary_t& value) { return add(value); }
  bool start_object(size_t) { return open(); }
  bool start_array(size_t) { return open(); }
  bool end_array() { return add(close().values); }

  bool key(std::string& name) {
    std::vector<std::string>& keys = open_.back().keys;
    if (std::ranges::count(keys, name) > 0) throw KeyError(name.substr(0, 64), "it is given twice");
    if (keys.size() == kMaxJsonKeys)
      throw InputError(fmt::format("an object has more than {} keys, the limit", kMaxJsonKeys));
    keys.push_back(name);
    lines_->push_back(cursor_.line());
    return true;
  }

  bool end_object() {
    auto [keys, values] = close();
    Json::object_t object;
    object.reserve(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) object.emplace_back(std::move(keys[i]), std::move(values[i]));
    return add(std::move(object));
  }

  bool parse_error(size_t, const std::string& last_read, const Json::exception& error) {
    constexpr int kNumberOverflow = 406;  // the library's id
    if (error.id == kNumberOverflow) fail_syntax(cursor_, "the number is too large");
    // The parser stops at the first wrong byte, and a letter that it has only begun may be a right one.
    std::string read = last_read;
    while (!read.empty() && static_cast<uint8_t>(read.back()) >= 0x80 && cursor_.peek() >= 0x80 &&
           cursor_.peek() < 0xc0)
      read += static_cast<char>(cursor_.take());
    if (as_utf8(read) != read) throw InputError(kNotUtf8);
    if (ran_out_)
      fail_syntax(cursor_, one_a_line_ ? "the line ends inside a value (only in a .json file may a case span lines)"
                                       : "the file ends inside a value");
    const bool is_python = open_.size() > 1 && (read.ends_with('N') || read.ends_with('I'));
    fail_syntax(
        cursor_,
        fmt::format("it goes wrong at {:?}{}", as_utf8(read.substr(read.size() - std::min<size_t>(read.size(), 24))),
                    is_python ? R"( (JSON has no NaN, Infinity or None: write "nan", "inf" or null))" : ""));
  }

 private:
  struct Open {
    std::vector<std::string> keys;
    Json::array_t values;
  };

  bool add(Json value) {
    if (++count_ > kMaxJsonValues)
      throw InputError(fmt::format("the JSON has more than {} values, the limit", fmt::group_digits(kMaxJsonValues)));
    open_.back().values.push_back(std::move(value));
    return true;
  }

  bool open() {
    if (open_.size() > kMaxJsonNesting)
      throw InputError(fmt::format("the JSON is nested more than {} deep, the limit", kMaxJsonNesting));
    if (open_.size() > 1 && open_.back().keys.empty()) lines_->push_back(cursor_.line());
    open_.emplace_back();
    return true;
  }

  Open close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    return done;
  }

  TextCursor& cursor_;
  bool one_a_line_, ran_out_ = false;
  Lines* lines_ = nullptr;
  std::vector<Open> open_{1};  // the first takes the result
  int64_t count_ = 0;
};

// Sets `line` to that of the innermost part of `json` on the path, which is like ".list[0].id". `next` walks its Lines.
void find_line(const Json& json, std::string_view path, Lines::const_iterator& next, int64_t& line) {
  if (!json.is_structured()) return;
  for (const auto& member : json.items()) {
    if (json.is_array() && !member.value().is_structured()) continue;
    const std::string step = json.is_array() ? "[" + member.key() + "]" : "." + member.key();
    const bool on_path =
        path.starts_with(step) && (path.size() == step.size() || path[step.size()] == '.' || path[step.size()] == '[');
    line = on_path ? *next : line;
    find_line(member.value(), on_path ? path.substr(step.size()) : "", ++next, line);
  }
}

}  // namespace

std::string ending_of(const std::filesystem::path& file) {
  std::string text = file.extension();
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

JsonFile::JsonFile(const std::string& path)
    : cursor_(path),
      name_(path == "-" ? "<stdin>" : path),
      one_a_line_(ending_of(path) == ".jsonl" || ending_of(path) == ".ndjson") {}

// Files that were joined have a byte order mark at the start of each.
int JsonFile::skip_space() {
  for (int byte = cursor_.peek();; byte = cursor_.peek()) {
    if (byte != ' ' && byte != '\t' && byte != 0xef && !is_line_end(byte)) return byte;
    if (cursor_.take() == 0xef && (cursor_.take() != 0xbb || cursor_.take() != 0xbf))
      fail_syntax(cursor_, "expected a value");
  }
}

bool JsonFile::find_entry() {
  for (int byte = skip_space();; byte = skip_space()) {
    if (place_ == Place::kOutsideList && byte != '[') return byte != EOF;
    if (place_ == Place::kAfterBracket && byte != ']') break;
    cursor_.take();
    if (place_ == Place::kAfterEntry && byte == ',') break;
    if (place_ == Place::kAfterEntry && byte != ']')
      fail_syntax(cursor_, byte == EOF ? "the file ends inside a list" : "expected ',' or ']' after a list's entry");
    place_ = byte == ']' ? Place::kOutsideList : Place::kAfterBracket;
  }
  place_ = Place::kAfterEntry;
  return true;
}

bool JsonFile::read(bool whole, const Use& use) {
  const auto fail = [&](int64_t line, const InputError& error) {
    throw InputError(fmt::format("{}:{}: {}", name_, line, error.what()));
  };
  Json json;
  Lines lines;
  int64_t start = 0;
  try {
    if (!whole && !find_entry()) return false;
    if (skip_space() == EOF && whole) throw InputError("the file is empty");
    start = first_line_ = cursor_.line_ahead();
    json = Builder(cursor_, one_a_line_ && place_ == Place::kOutsideList).parse(lines);
    if (whole && skip_space() != EOF && cursor_.take() != EOF) fail_syntax(cursor_, "more text follows the value");
  } catch (const InputError& error) {
    fail(cursor_.line(), error);
  }
  try {
    use(json);
  } catch (const KeyError& error) {
    auto next = lines.cbegin();
    find_line(json, "." + error.key(), next, start);
    fail(start, error);
  } catch (const InputError& error) {
    fail(start, error);
  }
  return true;
}

void JsonFile::read_whole(const Use& use) { read(true, use); }

bool JsonFile::read_next(const Use& use) { return read(false, use); }

}  // namespace slicecheck
