// Statements about a case, such as "a step is negative". A fault's condition is the set that all its cases have.
#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "harness/cases/capabilities.h"

namespace slicecheck {

inline constexpr size_t kFeatureCount = 832;
using Features = std::bitset<kFeatureCount>;

// Of the call as the backend gets it, which is its translation if it has one. What a backend selects in an unspecified
// call is not known, so such a call has every feature of a selection, and none of those keeps it from a condition.
Features features_of(const Capabilities& backend, const Case& c);

// The features without those that are there only because they are not known.
Features known_part(const Features& features);

// The features that send a call down a path of its own, such as a rule, an ellipsis or a huge step. Shrinking gets rid
// of those that a fault does not need.
const Features& oddities();

inline bool includes(const Features& all, const Features& some) { return (all & some) == some; }

// By position. There may be fewer than kFeatureCount.
const std::vector<std::string>& feature_texts();
inline const std::string& feature_text(size_t feature) { return feature_texts().at(feature); }

}  // namespace slicecheck
