// The executable specification's entry point.
#pragma once

#include <span>

#include "reference/dialects.h"
#include "reference/operations.h"

namespace slicecheck::reference {

// Rules on a call. Its view, if any, has one stride an axis and stays at or above position 0.
Ruling resolve(const Call& call, Trace trace = Trace());

// The rule that rejects the call or leaves it open; or each that shapes a valid one, the disputed ones first.
std::vector<AppliedRule> applied_rules(const Call& call);

// Of every rule that can make a call invalid, unspecified or disputed, sorted.
std::span<const std::string_view> rule_labels();

}  // namespace slicecheck::reference
