// How the simulator's parts report a broken rule.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>

#include "ascend_sim/calls.h"
#include "ascend_sim/device.h"

namespace slicecheck::ascend_sim::detail {

inline constexpr int64_t kBlockBytes = 32;

constexpr int64_t whole_blocks(int64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

// "DataCopy (kernel.asc:12)"
std::string text_of(const Call& call);

// Throws a Fault in the name of the call and the core that are running. If the rule is off, it is kNotSimulated.
[[noreturn]] void throw_fault(Rule rule, const std::string& what);

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Rule rule, const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  throw_fault(rule, text.str());
}

bool enforces(Rule rule);

// For a rule that the simulator can do without: it returns if the rule is off.
template <class... Parts>
void report(Rule rule, const Parts&... parts) {
  if (enforces(rule)) fail(rule, parts...);
}

template <class Number>
void check_range(const char* parameter, Number value, int64_t least, int64_t most) {
  if (value < static_cast<Number>(least) || value > static_cast<Number>(most))
    fail(Rule::kRange, parameter, " is ", value, ", outside ", least, " to ", most);
}

}  // namespace slicecheck::ascend_sim::detail
