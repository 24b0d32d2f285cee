// The language of conditions: each feature, and each one's negation. Baselines and reports store phrases as text, so
// docs/phrases.txt only ever gains lines.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "harness/results/features.h"

namespace slicecheck {

// A feature's position, or that plus kFeatureCount for its negation.
using Phrase = size_t;
using Phrases = std::bitset<2 * kFeatureCount>;
// All of its phrases must hold.
using Condition = std::vector<Phrase>;

// This holds of a failure and not of its case, so it stands beside a condition's phrases.
inline constexpr std::string_view kAfterEarlierCalls = "the earlier calls come first";

// Of the call as the backend gets it. Where a feature is not known, both it and its negation hold.
Phrases phrases_of(const Capabilities& backend, const Case& c);

// Those whose opposite does not hold too.
inline Phrases certain(const Phrases& phrases) {
  return phrases & ~(phrases << kFeatureCount | phrases >> kFeatureCount);
}

inline Phrases without_negations(const Phrases& phrases) { return phrases << kFeatureCount >> kFeatureCount; }

bool meets(const Phrases& phrases, const Condition& condition);

std::vector<std::string> phrase_texts(const Condition& condition, bool after_earlier_calls = false);

// In any letter case. Throws InputError, with the nearest phrase.
Phrase read_phrase(std::string_view text);

// As reports have it: "a, and b".
std::string condition_text(const Condition& condition, bool after_earlier_calls = false);

// The reverse. Parts that are no phrase are passed over.
Condition read_condition(std::string_view text);

}  // namespace slicecheck
