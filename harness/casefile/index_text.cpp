#include "harness/casefile/index_text.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>

#include "harness/base/input_error.h"
#include "harness/base/text.h"

namespace slicecheck {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

// At most `limit` + 1 pieces, so that the caller can tell when there are too many.
std::vector<std::string_view> split(std::string_view text, char separator, size_t limit) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; end != std::string_view::npos && pieces.size() <= limit; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    pieces.push_back(trimmed(text.substr(0, end)));
  }
  return pieces;
}

int64_t parse_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  const std::string_view digits = trimmed(text.substr(negative || text.starts_with('+') ? 1 : 0));
  uint64_t size = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), size);
  if (error == std::errc::invalid_argument || end != digits.end()) {
    throw InputError(fmt::format("{:?} is not an integer, a range, None or ...", text.substr(0, 64)));
  }
  if (error != std::errc{} || size > uint64_t{INT64_MAX} + (negative ? 1 : 0)) {
    throw InputError(fmt::format("{} is outside the int64 range", text.substr(0, 64)));
  }
  return static_cast<int64_t>(negative ? 0 - size : size);
}

Item parse_item(std::string_view text) {
  if (text.empty()) throw InputError("an item is empty; an index with no items is written ()");
  if (text == "None") return {.kind = Item::Kind::kNewAxis};
  if (text == "...") return {.kind = Item::Kind::kEllipsis};
  const std::vector<std::string_view> parts = split(text, ':', 3);
  if (parts.size() == 1) return {.kind = Item::Kind::kPick, .begin = parse_integer(text)};
  if (parts.size() > 3) throw InputError(fmt::format("{:?} has more than two colons", text.substr(0, 64)));
  const auto part = [&](size_t i) -> std::optional<int64_t> {
    if (i >= parts.size() || parts[i].empty() || parts[i] == "None") return std::nullopt;
    return parse_integer(parts[i]);
  };
  return {.begin = part(0), .end = part(1), .step = part(2)};
}

std::string item_text(const Item& item) {
  const auto part = [](std::optional<int64_t> number) { return number ? std::to_string(*number) : ""; };
  if (item.kind == Item::Kind::kNewAxis) return "None";
  if (item.kind == Item::Kind::kEllipsis) return "...";
  if (item.kind == Item::Kind::kPick) return part(item.begin);
  return part(item.begin) + ":" + part(item.end) + (item.step ? ":" : "") + part(item.step);
}

// What is inside the brackets, if the text is in brackets or is a name before them, as in x[1:] and torch.Size([2]).
std::string_view unwrapped(std::string_view text, char open, char close) {
  text = trimmed(text);
  const size_t at = text.find(open);
  const bool wrapped = at != std::string_view::npos && text.ends_with(close) &&
                       (at == 0 || std::isalpha(static_cast<unsigned char>(text[0])) != 0) &&
                       text.find_first_of(",:") > at;
  return wrapped ? trimmed(text.substr(at + 1, text.size() - at - 2)) : text;
}

}  // namespace

Index parse_index(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('(') && text.ends_with(')') && trimmed(text.substr(1, text.size() - 2)).empty()) return {};
  if (text.ends_with(',')) text.remove_suffix(1);
  const std::vector<std::string_view> pieces = split(text, ',', kMaxEntries);
  if (pieces.size() > kMaxEntries)
    throw InputError(fmt::format("there are more than {} items, the limit", kMaxEntries));
  Index index;
  index.reserve(pieces.size());
  for (const std::string_view piece : pieces) index.push_back(parse_item(piece));
  return index;
}

std::string index_text(const Index& index) {
  std::string text;
  for (const Item& item : index) text += (text.empty() ? "" : ", ") + item_text(item);
  return index.empty() ? "()" : text;
}

Ints parse_typed_shape(std::string_view text) {
  const std::string sizes =
      replaced(unwrapped(unwrapped(text, '(', ')'), '[', ']'), {{"x", ","}, {"X", ","}, {"×", ","}, {"*", ","}});
  std::vector<std::string_view> pieces =
      split(trimmed(sizes), sizes.find(',') == std::string::npos ? ' ' : ',', kMaxEntries);
  if (pieces.back().empty()) pieces.pop_back();
  Ints shape;
  for (const std::string_view piece : pieces) {
    if (piece.empty() || piece.find_first_not_of("0123456789") != std::string_view::npos)
      throw InputError(fmt::format("{:?} is not a size; a shape is written 2,3 or [2, 3] or 2x3", piece.substr(0, 64)));
    shape.push_back(parse_integer(piece));
  }
  return shape;
}

Index parse_typed_index(std::string_view text) {
  const std::string items = replaced(unwrapped(unwrapped(text, '[', ']'), '(', ')'), {{"numpy.newaxis", "None"},
                                                                                      {"np.newaxis", "None"},
                                                                                      {"tf.newaxis", "None"},
                                                                                      {"newaxis", "None"},
                                                                                      {"none", "None"},
                                                                                      {"Ellipsis", "..."},
                                                                                      {"…", "..."},
                                                                                      {"−", "-"}});
  if (items.find('[') != std::string::npos)
    throw InputError("one basic index is needed: not a list inside an index, nor one index after another");
  return parse_index(items.empty() ? "()" : items);
}

}  // namespace slicecheck
