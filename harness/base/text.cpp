#include "harness/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace slicecheck {

std::string grouped(uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string counted(uint64_t number, std::string_view thing, std::string_view none) {
  return fmt::format("{} {}{}", number == 0 ? none : grouped(number), thing, number == 1 ? "" : "s");
}

std::string hex(std::span<const uint8_t> bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

std::string replaced(std::string_view text,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> pairs) {
  std::string result(text);
  for (const auto& [from, to] : pairs) {
    for (size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size())
      result.replace(at, from.size(), to);
  }
  return result;
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  // Terminals also obey U+0080 to U+009F.
  for (size_t at = 0; (at = text.find('\xc2', at)) != std::string::npos; ++at) {
    if ((static_cast<unsigned char>(text[at + 1]) & 0xe0U) == 0x80) text.replace(at, 2, " ");
  }
  return text;
}

void warn(const std::string& text) { fmt::print(stderr, "slicecheck: {}\n", printable(text)); }

}  // namespace slicecheck
