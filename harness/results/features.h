// Statements about a case, such as "a step is negative".
#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "harness/model/capabilities.h"

namespace slicecheck {

inline constexpr size_t kFeatureCount = 896;
using Features = std::bitset<kFeatureCount>;

// Of the call as the backend gets it, which is its translation if it has one. What a backend selects in an unspecified
// call is not known, so such a call has every feature of a selection, and none of those keeps it from a condition.
Features features_of(const Capabilities& backend, const Case& c);

// The features without those that are there only because they are not known.
Features known_part(const Features& features);

// By position. There may be fewer than kFeatureCount.
const std::vector<std::string>& feature_texts();
inline const std::string& feature_text(size_t feature) { return feature_texts().at(feature); }

}  // namespace slicecheck
