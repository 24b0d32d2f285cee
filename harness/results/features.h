// Statements about a case, such as "a step is negative".
#pragma once

#include <array>
#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/capabilities.h"

namespace slicecheck {

inline constexpr size_t kFeatureCount = 960;
using Features = std::bitset<kFeatureCount>;

// Of the call as the backend gets it, which is its translation if it has one. What a backend selects in an unspecified
// call is not known, so such a call has every feature of a selection, and none of those keeps it from a condition.
Features features_of(const Capabilities& backend, const Case& c);

// Sizes that a condition may state exactly. The words go round the number.
inline constexpr auto kAmountTexts = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"the output has exactly ", " elements"},
    {"the output has exactly ", " bytes"},
    {"the output takes exactly ", " blocks of 32 bytes"},
    {"a row has exactly ", " elements"},
    {"a row has exactly ", " bytes"},
    {"a row takes exactly ", " blocks of 32 bytes"},
    {"there are exactly ", " rows"},
    {"rows start exactly ", " bytes apart"},
    {"there are exactly ", " bytes between rows"},
    {"a row's elements start exactly ", " bytes apart"},
    {"the last side is exactly ", ""},
    {"the input has exactly ", " elements"},
});
using Amounts = std::array<int64_t, kAmountTexts.size()>;

// But for the last two, of a valid call that is no chain; otherwise 0. So is an amount that is small enough for a
// feature to state.
Amounts amounts_of(const Call& call, const Ruling& ruling);

// The features without those that are there only because they are not known.
Features known_part(const Features& features);

// By position. There may be fewer than kFeatureCount.
const std::vector<std::string>& feature_texts();
inline const std::string& feature_text(size_t feature) { return feature_texts().at(feature); }

}  // namespace slicecheck
