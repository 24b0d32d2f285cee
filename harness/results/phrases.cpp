#include "harness/results/phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <ranges>

#include "harness/base/input_error.h"
#include "harness/base/names.h"

namespace slicecheck {
namespace {

constexpr std::string_view kNot = "not: ", kAnd = ", and ";

std::optional<Phrase> find_phrase(std::string_view& text) {
  const bool negated = same_name(text.substr(0, kNot.size()), kNot);
  if (negated) text.remove_prefix(kNot.size());
  const auto found = std::ranges::find_if(feature_texts(), [&](std::string_view one) { return same_name(one, text); });
  if (found == feature_texts().end()) return std::nullopt;
  return static_cast<size_t>(found - feature_texts().begin()) + (negated ? kFeatureCount : 0);
}

}  // namespace

Phrases phrases_of(const Capabilities& backend, const Case& c) {
  const Features possible = features_of(backend, c), known = known_part(possible);
  Phrases phrases;
  for (size_t feature = 0, count = feature_texts().size(); feature < count; ++feature) {
    phrases[feature] = possible[feature];
    phrases[kFeatureCount + feature] = !known[feature];
  }
  return phrases;
}

bool meets(const Phrases& phrases, const Condition& condition) {
  return std::ranges::all_of(condition, [&](Phrase phrase) { return phrases[phrase]; });
}

std::vector<std::string> phrase_texts(const Condition& condition, bool after_earlier_calls) {
  std::vector<std::string> texts;
  if (after_earlier_calls) texts.emplace_back(kAfterEarlierCalls);
  for (const Phrase phrase : condition)
    texts.push_back(std::string(phrase < kFeatureCount ? "" : kNot) + feature_text(phrase % kFeatureCount));
  return texts;
}

Phrase read_phrase(std::string_view text) {
  if (const std::optional<Phrase> phrase = find_phrase(text)) return *phrase;
  const std::vector<std::string_view> known(feature_texts().begin(), feature_texts().end());
  throw InputError(fmt::format("unknown phrase {:.100?}; the nearest is {:?}", text, nearest_name(text, known)));
}

std::string condition_text(const Condition& condition, bool after_earlier_calls) {
  if (condition.empty() && !after_earlier_calls) return "its cases have nothing in common that slicecheck can name";
  return fmt::to_string(fmt::join(phrase_texts(condition, after_earlier_calls), kAnd));
}

Condition read_condition(std::string_view text) {
  Condition condition;
  for (const auto part : std::views::split(text, kAnd)) {
    std::string_view words(part.begin(), part.end());
    if (const std::optional<Phrase> phrase = find_phrase(words)) condition.push_back(*phrase);
  }
  return condition;
}

}  // namespace slicecheck
