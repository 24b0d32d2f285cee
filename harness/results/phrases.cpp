#include "harness/results/phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>
#include <ranges>

#include "harness/base/input_error.h"
#include "harness/base/names.h"

namespace slicecheck {
namespace {

constexpr std::string_view kNot = "not: ", kAnd = ", and ";

std::optional<Phrase> find_exact_phrase(std::string_view text) {
  for (size_t kind = 0; const auto& [before, after] : kAmountTexts) {
    const size_t words = before.size() + after.size();
    if (text.size() > words && same_name(text.substr(0, before.size()), before) &&
        same_name(text.substr(text.size() - after.size()), after)) {
      std::string digits(text.substr(before.size(), text.size() - words));
      std::erase(digits, ',');
      int64_t amount = 0;
      const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), amount).ptr;
      if (*end == '\0' && amount > 0 && amount <= kMaxSparseBytes) return exact_phrase(kind, amount);
    }
    ++kind;
  }
  return std::nullopt;
}

std::string phrase_text(Phrase phrase) {
  if (phrase < kFirstExact) return std::string(is_negation(phrase) ? kNot : "") + feature_text(phrase % kFeatureCount);
  const auto [before, after] = kAmountTexts[kind_of_exact(phrase)];
  return fmt::format("{}{}{}", before, fmt::group_digits(amount_of_exact(phrase)), after);
}

std::optional<Phrase> find_phrase(std::string_view& text) {
  if (const std::optional<Phrase> exact = find_exact_phrase(text)) return exact;
  const bool negated = same_name(text.substr(0, kNot.size()), kNot);
  if (negated) text.remove_prefix(kNot.size());
  const auto found = std::ranges::find_if(feature_texts(), [&](std::string_view one) { return same_name(one, text); });
  if (found == feature_texts().end()) return std::nullopt;
  return static_cast<size_t>(found - feature_texts().begin()) + (negated ? kFeatureCount : 0);
}

}  // namespace

void Phrases::insert(Phrase phrase) {
  if (phrase < kFirstExact) {
    bits.set(phrase);
  } else {
    amounts[kind_of_exact(phrase)] = amount_of_exact(phrase);
  }
}

std::vector<Phrase> Phrases::listed() const {
  std::vector<Phrase> phrases;
  for (Phrase phrase = 0; phrase < bits.size(); ++phrase) {
    if (bits[phrase]) phrases.push_back(phrase);
  }
  for (size_t kind = 0; kind < amounts.size(); ++kind) {
    if (amounts[kind] > 0) phrases.push_back(exact_phrase(kind, amounts[kind]));
  }
  return phrases;
}

Phrases Phrases::operator~() const {
  Phrases others{~bits};
  std::ranges::transform(amounts, others.amounts.begin(), std::bit_not());
  return others;
}

Phrases& Phrases::operator&=(const Phrases& other) {
  bits &= other.bits;
  for (size_t kind = 0; kind < amounts.size(); ++kind) {
    const int64_t own = amounts[kind], theirs = other.amounts[kind], one = std::max(own, theirs);
    const bool is_in_both = one > 0 && (*this)[exact_phrase(kind, one)] && other[exact_phrase(kind, one)];
    amounts[kind] = one < 0 ? (own == ~int64_t{0} ? theirs : own) : is_in_both ? one : 0;
  }
  return *this;
}

Phrases certain(Phrases phrases) {
  phrases.bits &= ~(phrases.bits << kFeatureCount | phrases.bits >> kFeatureCount);
  for (int64_t& amount : phrases.amounts) amount = std::max<int64_t>(amount, 0);
  return phrases;
}

Phrases phrases_of(const Capabilities& backend, const Case& c) {
  const Features possible = features_of(backend, c), known = known_part(possible);
  Phrases phrases{.amounts = amounts_of(c.call, reference::resolve(c.call))};
  if (known != possible) phrases.amounts.fill(~int64_t{0});
  for (size_t feature = 0, count = feature_texts().size(); feature < count; ++feature) {
    phrases.bits[feature] = possible[feature];
    phrases.bits[kFeatureCount + feature] = !known[feature];
  }
  return phrases;
}

bool meets(const Phrases& phrases, const Condition& condition) {
  return std::ranges::all_of(condition, [&](Phrase phrase) { return phrases[phrase]; });
}

std::vector<std::string> phrase_texts(const Condition& condition, bool after_earlier_calls) {
  std::vector<std::string> texts;
  if (after_earlier_calls) texts.emplace_back(kAfterEarlierCalls);
  for (const Phrase phrase : condition) texts.push_back(phrase_text(phrase));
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
