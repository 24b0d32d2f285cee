#include "harness/report/markup.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/base/json.h"
#include "harness/base/names.h"
#include "harness/base/text.h"

namespace slicecheck {
namespace {

// UTF-8 with only what XML allows, and no control character but the line feed.
std::string legible(std::string_view bytes) {
  std::string text = as_utf8(bytes);
  std::ranges::replace_if(text, [](unsigned char letter) { return std::iscntrl(letter) != 0 && letter != '\n'; }, ' ');
  return replaced(text, {{"\uFFFE", "\uFFFD"}, {"\uFFFF", "\uFFFD"}});
}

// More backticks than the text has in a row.
std::string fence_for(const std::string& text, std::string fence) {
  while (text.find(fence) != std::string::npos) fence += '`';
  return fence;
}

}  // namespace

std::string escaped(std::string_view text) {
  return replaced(legible(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string code_span(std::string_view text) {
  const std::string line = printable(legible(text));
  if (line.empty()) return "";
  return fmt::format("{0}{1}{2}{1}{0}", fence_for(line, "`"), line.find('`') == std::string::npos ? "" : " ", line);
}

std::string code_cell(std::string_view text) { return replaced(code_span(text), {{"|", "\\|"}}); }

std::string code_block(std::string_view lines) {
  const std::string text = legible(lines);
  return fmt::format("{0}text\n{1}{2}{0}\n", fence_for(text, "```"), text, text.ends_with('\n') ? "" : "\n");
}

std::optional<std::string> web_link(std::string_view link) {
  const auto has_scheme = [&](std::string_view scheme) {
    return link.size() > scheme.size() && same_name(link.substr(0, scheme.size()), scheme);
  };
  if (!has_scheme("http://") && !has_scheme("https://")) return std::nullopt;
  constexpr std::string_view kPlain = "-._~:/?#[]@!$&*+,;=%";
  std::string address;
  for (const char letter : link) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = std::isalnum(byte) != 0 || kPlain.find(letter) != std::string_view::npos;
    address += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return escaped(address);
}

}  // namespace slicecheck
