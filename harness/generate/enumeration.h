// Finite sets of cases, in a fixed order, of which any one can be had by its index.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/model/capabilities.h"

namespace slicecheck {

// Takes a number apart into one choice after another.
class Digits {
 public:
  explicit Digits(uint64_t number) : rest_(number) {}

  int64_t between(int64_t low, int64_t high) {
    const uint64_t choices = high - low + 1, digit = rest_ % choices;
    rest_ /= choices;
    combinations_ *= static_cast<double>(choices);
    return low + static_cast<int64_t>(digit);
  }
  double combinations() const { return combinations_; }

 private:
  uint64_t rest_;
  double combinations_ = 1;
};

class Enumeration {
 public:
  // Adds every call that `make` can give. It must ask for the same ranges whatever the answers are.
  // Throws std::invalid_argument once there are more cases than any run could check.
  void add(std::function<Call(Digits&)> make);

  uint64_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  Case at(uint64_t index) const;

  // What the set is, a line for each part.
  std::vector<std::string> description;

 private:
  std::vector<std::function<Call(Digits&)>> makers_;
  std::vector<uint64_t> ends_;
};

// The dialects to enumerate: those of the scope if it names any, and otherwise the backends' own.
std::vector<Dialect> dialects_to_enumerate(Op op, const Scope& scope, const std::vector<Capabilities>& backends);
// The dtypes of the scope that the dialect and some backend have, float32 first.
std::vector<Dtype> dtypes_to_enumerate(Dialect dialect, const Scope& scope, const std::vector<Capabilities>& backends);
// A fill of a value that every dtype holds.
Call plain_fill(Dialect dialect, Dtype dtype, Ints shape);

template <class Enum>
std::string names_text(const std::vector<Enum>& members) {
  std::string text;
  for (const Enum member : members) text.append(text.empty() ? "" : ", ").append(name(member));
  return text;
}

// Every call on tensors up to this rank and side.
Enumeration small_scope(const Scope& scope, const std::vector<Capabilities>& backends, int64_t max_rank,
                        int64_t max_side);

// One row at every length, width, step and alignment.
Enumeration sweep(const Scope& scope, const std::vector<Capabilities>& backends, int64_t max_length, int64_t max_step);

}  // namespace slicecheck
