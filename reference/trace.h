// The rules that shape a valid call, for whoever asks.
#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "reference/ruling.h"

namespace slicecheck::reference {

struct AppliedRule {
  Rule rule;
  bool disputed = false;
  std::vector<std::string> instances;  // what it does in this call, such as "axis 0: end 9 becomes 4"
};

// By default it records nothing.
class Trace {
 public:
  explicit Trace(std::vector<AppliedRule>* rules = nullptr) : rules_(rules) {}

  explicit operator bool() const { return rules_ != nullptr; }

  // Records the rule if it applies. The `parts`, joined, are one instance of it.
  template <class... Parts>
  [[gnu::always_inline]] void note(bool applies, Rule rule, Parts... parts) const {
    if (rules_ != nullptr && applies) add(rule, parts...);
  }

  AppliedRule& entry(Rule rule) const {
    const auto found = std::ranges::find(*rules_, rule.label, [](const AppliedRule& one) { return one.rule.label; });
    return found != rules_->end() ? *found : rules_->emplace_back(AppliedRule{rule});
  }

 private:
  template <class... Parts>
  [[gnu::cold, gnu::noinline]] void add(Rule rule, Parts... parts) const {
    AppliedRule& applied = entry(rule);
    if constexpr (sizeof...(parts) > 0) applied.instances.push_back((std::ostringstream() << ... << parts).str());
  }

  std::vector<AppliedRule>* rules_;
};

// One dialect's rules for one operation.
struct Semantics {
  Ruling (&resolve)(const Call& call, Trace trace);  // the dtype and the indices' width have been checked
  std::initializer_list<std::string_view> labels;  // of each rule that can make a call invalid, unspecified or disputed
};

}  // namespace slicecheck::reference
