#include "harness/execute/signature.h"

#include <algorithm>
#include <cctype>
#include <regex>

#include "harness/base/names.h"
#include "harness/casefile/case_json.h"

namespace slicecheck {
namespace {

bool is_digit(unsigned char letter) { return std::isdigit(letter) != 0; }

bool is_part_of_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter >= 0x80 || letter == '_' || letter == '/' || letter == '.' ||
         letter == '-';
}

bool is_value(std::string_view word) {
  constexpr auto kValues = std::to_array<std::string_view>({"nan", "inf", "true", "false", "none", "bool", "float",
                                                            "double", "half", "int", "long", "short", "char", "byte"});
  return std::ranges::any_of(word, is_digit) || word.find('/') != std::string_view::npos ||
         std::ranges::any_of(kValues, [&](std::string_view value) { return same_name(word, value); });
}

// "bounds: DataCopy (kernel.asc:12) on core 3: ..." is "bounds at kernel.asc:12".
std::string reported_symptom(const std::string& message) {
  static const std::regex kRuleAndLine(R"(^([\w-]+): [\w:]+ \(([!-'*-9;-~]{1,200}:\d+)\))");
  std::smatch match;
  return std::regex_search(message, match, kRuleAndLine) ? match.format("$1 at $2").substr(0, kMaxSymptomBytes)
                                                         : without_values(message);
}

std::string mismatch_symptom(const std::string& what) {
  if (what.empty() || is_digit(what.front())) return std::string(kWrongElement);
  if (what == "rank" || what.starts_with("shape")) return "wrong shape";
  return what == "dtype" ? "wrong dtype" : without_values(what);
}

// Whether a guard or a canary shows an overrun, and at which end, depends on where the buffer was put.
std::string overrun_symptom(const std::string& where) {
  if (where.starts_with("to the input")) return "changed its input";
  if (where.starts_with("to the value")) return "changed its value";
  if (where.ends_with("arguments")) return "outside a list of arguments";
  if (where.ends_with("value")) return "outside the value";
  if (where.starts_with("outside the view")) return "outside the view";
  return where.ends_with("input") ? "outside the input" : "outside the output";
}

}  // namespace

std::string without_values(std::string_view message) {
  constexpr size_t kMostWords = 40;
  const std::string text = as_utf8(message);
  std::string words;
  size_t count = 0;
  int depth = 0;
  for (auto at = text.begin(); at != text.end() && count < kMostWords;) {
    if (!is_part_of_word(*at)) {
      depth = std::max(0, depth + (*at == '[' || *at == '{') - (*at == ']' || *at == '}'));
      ++at;
      continue;
    }
    const auto end = std::find_if_not(at, text.end(), is_part_of_word);
    std::string_view word(std::exchange(at, end), end);
    word.remove_prefix(std::min(word.find_first_not_of(".-"), word.size()));
    word = word.substr(0, word.find_last_not_of(".-") + 1);
    if (depth > 0 || word.empty() || is_value(word)) continue;
    words.append(count++ > 0 ? " " : "").append(word);
  }
  words.resize(std::min(words.size(), kMaxSymptomBytes - 2));  // a letter that is cut in two grows
  return words.empty() ? "no words" : as_utf8(words);
}

std::string symptom_of(const Ruling& ruling, const Outcome& outcome) {
  if (!is_finding(outcome.verdict)) return "";
  const auto [caption, text] = outcome.evidence.empty() ? Evidence::value_type() : outcome.evidence.front();
  if (outcome.verdict == Verdict::kAcceptedInvalid)
    return ruling.validity == Validity::kInvalid ? std::string(ruling.rule.label) : "the case expects an error";
  if (outcome.verdict == Verdict::kMismatch) return mismatch_symptom(text);
  if (caption == "it says")
    return outcome.verdict == Verdict::kRejectedValid ? without_values(text) : reported_symptom(text);
  if (outcome.verdict == Verdict::kOutOfBounds && caption != "ended by") return overrun_symptom(text);
  return outcome.verdict == Verdict::kTimeout ? "no answer" : text;
}

Signature signature_of(const Case& c, const Outcome& outcome) {
  const bool needs_rule = outcome.verdict == Verdict::kAcceptedInvalid;
  return {c.call.op, outcome.verdict, symptom_of(needs_rule ? reference::resolve(c.call) : Ruling{}, outcome)};
}

}  // namespace slicecheck
