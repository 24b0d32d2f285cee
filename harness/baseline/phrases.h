// The language of a waiver's condition: each feature, and each one's negation. Baselines store phrases as text, so
// docs/phrases.txt only ever gains lines.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "harness/triage/features.h"

namespace slicecheck {

// A feature's position, or that plus kFeatureCount for its negation.
using Phrase = size_t;
using Phrases = std::bitset<2 * kFeatureCount>;
// All of its phrases must hold.
using Condition = std::vector<Phrase>;

// Those that hold for each of some cases. `in_any` has no feature that is there only because it is not known.
Phrases phrases_of(const Features& in_all, const Features& in_any);
inline Phrases phrases_of(const Features& features) { return phrases_of(features, known_part(features)); }

bool meets(const Phrases& phrases, const Condition& condition);

std::string phrase_text(Phrase phrase);
// In any letter case. Throws InputError, with the nearest phrase.
Phrase read_phrase(std::string_view text);

}  // namespace slicecheck
