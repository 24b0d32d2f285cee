// What the reference says of a call: valid with its answer, or invalid or unspecified by a labelled rule.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "reference/call.h"

namespace slicecheck::reference {

// What becomes of one axis. A range keeps `count` positions from `start`, `step` apart. A pick keeps the position
// `start` and drops the axis. A new axis has size 1 and uses no input axis.
struct Cut {
  enum class Kind : uint8_t { kRange, kPick, kNewAxis };
  Kind kind = Kind::kRange;
  int64_t start = 0, step = 1, count = 1;

  static Cut range(int64_t start, int64_t step, int64_t count) { return {Kind::kRange, start, step, count}; }
  static Cut whole(int64_t size) { return range(0, 1, size); }
  static Cut pick(int64_t position) { return {Kind::kPick, position, 1, 1}; }
  static Cut new_axis() { return {Kind::kNewAxis, 0, 1, 1}; }
  bool operator==(const Cut&) const = default;
};

// A slice in no dialect: one cut for each input axis and each new axis, outermost first.
using Selection = List<Cut>;

struct StepAnswer {
  std::vector<Selection> selections;  // one for each of the step's slices
  Ints shape;                         // after it
};

struct Rule {
  std::string_view label, text;
};

enum class Validity : uint8_t { kValid, kInvalid, kUnspecified };

struct Ruling {
  Validity validity = Validity::kValid;
  Rule rule;                        // why the call is not valid; on a valid call, set only if it is disputed
  bool disputed = false;            // the dialect's own sources disagree on `rule`, and this ruling follows one of them
  Selection selection;              // the answer to a valid slice
  Padding padding;                  // the border around that answer, if the lists are not empty
  Element element{};                // the answer to a valid fill
  std::vector<Rule> also_disputed;  // the other disputed rules that it comes under
  std::vector<StepAnswer> steps;    // of a chain, up to the step that is not valid

  bool valid() const { return validity == Validity::kValid; }

  bool is_under_dispute(std::string_view label) const {
    return disputed && (rule.label == label || std::ranges::count(also_disputed, label, &Rule::label) > 0);
  }

  void dispute(std::string_view label, std::string_view text) {
    if (!valid()) return;
    std::erase_if(also_disputed, [&](const Rule& other) { return other.label == label; });
    if (disputed && rule.label != label) also_disputed.push_back(rule);
    rule = {label, text};
    disputed = true;
  }
};

inline Ruling invalid(std::string_view label, std::string_view text) {
  return {.validity = Validity::kInvalid, .rule = {label, text}};
}

inline Ruling unspecified(std::string_view label, std::string_view text) {
  return {.validity = Validity::kUnspecified, .rule = {label, text}};
}

}  // namespace slicecheck::reference
