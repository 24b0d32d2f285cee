// A finding in words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/base/text.h"
#include "harness/results/results.h"

namespace slicecheck {

// The rule that makes the witness invalid, unspecified or disputed; its label is empty if there is none. A dispute
// about a dialect has no bearing on a backend that got a translation.
Ruling bearing_rule(const Finding& finding);

std::vector<std::string> failed_modes(const BackendResults& backend, const Finding& finding);

// Empty if it has none.
std::string when_text(const Finding& finding);

std::string waiver_lines(const WaiverLabel& waiver);

// Who failed, on what, where first, what was due and what came, and how to run it again.
std::string finding_text(const BackendResults& backend, const Finding& finding);

// One indented line of it.
std::string captioned(std::string_view caption, std::string text);

std::string evidence_lines(const Evidence& evidence);

// In a picture: an input element's number, a value's with a v, or - for a zero. The inputs are dense.
std::string source_label(const Inputs& inputs, int64_t source);

}  // namespace slicecheck
