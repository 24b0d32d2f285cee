#include "harness/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace slicecheck {

std::string grouped(uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string cases_text(uint64_t number) { return grouped(number) + (number == 1 ? " case" : " cases"); }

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
