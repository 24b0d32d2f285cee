// Reads the switches of the rules.
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "ascend_sim/device.h"

namespace slicecheck::ascend_sim {
namespace {

void set_switch(Chip& chip, const std::string& word, bool on) {
  if (word == "auto-sync") {
    chip.auto_sync = on;
    return;
  }
  std::string known;
  for (auto rule = Rule{}; rule != Rule::kNotSimulated; rule = static_cast<Rule>(static_cast<int>(rule) + 1)) {
    known += std::string(name(rule)) + ", ";
    if (name(rule) != word) continue;
    chip.rules_off = on ? chip.rules_off & ~bit_of(rule) : chip.rules_off | bit_of(rule);
    return;
  }
  throw std::invalid_argument("SLICECHECK_ASCEND_RULES has '" + word + "', which is none of " + known + "auto-sync");
}

}  // namespace

Chip with_users_switches(Chip chip) {
  const char* given = std::getenv("SLICECHECK_ASCEND_RULES");
  std::string text = given != nullptr ? given : "";
  std::ranges::transform(text, text.begin(),
                         [](unsigned char c) { return c == ',' || c == ';' ? ' ' : std::tolower(c); });
  std::istringstream words(text);
  for (std::string word; words >> word;)
    set_switch(chip, word.substr(word[0] == '-' || word[0] == '+' ? 1 : 0), word[0] != '-');
  return chip;
}

}  // namespace slicecheck::ascend_sim
