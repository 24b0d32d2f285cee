#include "harness/baseline/phrases.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/cases/input_error.h"
#include "harness/cases/names.h"

namespace slicecheck {
namespace {

constexpr std::string_view kNot = "not: ";

}  // namespace

Phrases phrases_of(const Features& in_all, const Features& in_any) {
  Phrases phrases;
  for (size_t feature = 0; feature < kFeatureCount; ++feature) {
    phrases[feature] = in_all[feature];
    phrases[kFeatureCount + feature] = !in_any[feature];
  }
  return phrases;
}

bool meets(const Phrases& phrases, const Condition& condition) {
  return std::ranges::all_of(condition, [&](Phrase phrase) { return phrases[phrase]; });
}

std::string phrase_text(Phrase phrase) {
  return std::string(phrase < kFeatureCount ? "" : kNot) + feature_text(phrase % kFeatureCount);
}

Phrase read_phrase(std::string_view text) {
  const bool negated = same_name(text.substr(0, kNot.size()), kNot);
  if (negated) text.remove_prefix(kNot.size());
  const std::vector<std::string_view> known(feature_texts().begin(), feature_texts().end());
  const auto found = std::ranges::find_if(known, [&](std::string_view one) { return same_name(one, text); });
  if (found != known.end()) return static_cast<size_t>(found - known.begin()) + (negated ? kFeatureCount : 0);
  throw InputError(fmt::format("unknown phrase {:.100?}; the nearest is {:?}", text, nearest_name(text, known)));
}

}  // namespace slicecheck
