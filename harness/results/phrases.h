// The language of conditions: each feature, and each one's negation. Baselines and reports store phrases as text, so
// docs/phrases.txt only ever gains lines.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "harness/results/features.h"

namespace slicecheck {

// A feature's position, or that plus kFeatureCount for its negation, or an exact amount.
using Phrase = uint64_t;
inline constexpr Phrase kFirstExact = 2 * kFeatureCount;
constexpr bool is_negation(Phrase phrase) { return phrase >= kFeatureCount && phrase < kFirstExact; }
constexpr Phrase exact_phrase(size_t kind, int64_t amount) { return kFirstExact + amount * kAmountTexts.size() + kind; }
constexpr size_t kind_of_exact(Phrase phrase) { return (phrase - kFirstExact) % kAmountTexts.size(); }
constexpr int64_t amount_of_exact(Phrase phrase) {
  return static_cast<int64_t>((phrase - kFirstExact) / kAmountTexts.size());
}

// A set of phrases. Of each kind of amount it has none (0), one (n), or all but those (~0, ~n).
struct Phrases {
  std::bitset<2 * kFeatureCount> bits;
  Amounts amounts{};

  bool operator[](Phrase phrase) const {
    if (phrase < kFirstExact) return bits[phrase];
    const int64_t own = amounts[kind_of_exact(phrase)];
    return own >= 0 ? own == amount_of_exact(phrase) : ~own != amount_of_exact(phrase);
  }
  void insert(Phrase phrase);
  // But for amounts that it has all of.
  std::vector<Phrase> listed() const;

  Phrases operator~() const;
  // Of two sets that each lack one amount, the result lacks only the first's.
  Phrases& operator&=(const Phrases& other);
  Phrases operator&(const Phrases& other) const { return Phrases(*this) &= other; }
  Phrases& operator|=(const Phrases& other) { return *this = ~(~*this & ~other); }
};

// All of its phrases must hold.
using Condition = std::vector<Phrase>;

// This holds of a failure and not of its case, so it stands beside a condition's phrases.
inline constexpr std::string_view kAfterEarlierCalls = "the earlier calls come first";

// Of the call as the backend gets it. Where a feature is not known, both it and its negation hold.
Phrases phrases_of(const Capabilities& backend, const Case& c);

// Those whose opposite does not hold too.
Phrases certain(Phrases phrases);

// Neither negations nor amounts.
inline Phrases only_features(const Phrases& phrases) { return {phrases.bits << kFeatureCount >> kFeatureCount}; }

bool meets(const Phrases& phrases, const Condition& condition);

std::vector<std::string> phrase_texts(const Condition& condition, bool after_earlier_calls = false);

// In any letter case. Throws InputError, with the nearest phrase.
Phrase read_phrase(std::string_view text);

// As reports have it: "a, and b".
std::string condition_text(const Condition& condition, bool after_earlier_calls = false);

// The reverse. Parts that are no phrase are passed over.
Condition read_condition(std::string_view text);

}  // namespace slicecheck
