// A finding in words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/report/results.h"

namespace slicecheck {

// The rule that makes the witness invalid, unspecified or disputed; its label is empty if there is none. A dispute
// about a dialect has no bearing on a backend that got a translation.
Ruling bearing_rule(const Finding& finding);

std::vector<std::string> failed_modes(const BackendResults& backend, const Finding& finding);

std::string condition_text(const std::vector<std::string>& condition);

std::string waiver_lines(const Waiver& waiver);

// Who failed, on what, where first, what was due and what came, and how to run it again.
std::string finding_text(const BackendResults& backend, const Finding& finding);

// "1,873"
std::string grouped(uint64_t number);
// "1 case", "1,873 cases"
std::string cases_text(uint64_t number);
// Control characters in users' text become spaces.
std::string printable(std::string text);
// One indented line of it.
std::string captioned(std::string_view caption, std::string text);

}  // namespace slicecheck
