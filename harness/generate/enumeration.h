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

// All lists of up to `longest` of the choices, shortest first.
template <class List>
std::vector<List> lists_of(const List& choices, int64_t longest) {
  std::vector<List> lists{{}};
  for (size_t i = 0; std::ssize(lists[i]) < longest && !choices.empty(); ++i) {
    for (const auto& choice : choices) {
      lists.push_back(lists[i]);
      lists.back().push_back(choice);
    }
  }
  return lists;
}

inline Ints numbers_below(int64_t count) {
  Ints numbers(count);
  for (int64_t i = 0; i < count; ++i) numbers[i] = i;
  return numbers;
}

// What `exhaust` asks of one op.
struct SmallScope {
  int64_t max_entries, max_side;
  std::vector<Dialect> dialects;
  std::string names;        // of those, each with its dtypes
  std::vector<Call> calls;  // each dialect, dtype and shape, with no arguments yet
};
void enumerate_slices(const SmallScope& scope, Enumeration& all);

// One range for each axis, from all that it has.
Selection choose_ranges(Digits& digits, const Ints& shape, bool backward);

// What `sweep` asks for.
struct Row {
  int64_t length, lead, step;  // `lead` elements come before the lowest one
};

// Every call on tensors up to this rank and dimension.
Enumeration small_scope(const Scope& scope, const std::vector<Capabilities>& backends, int64_t max_rank,
                        int64_t max_side);

// One row at every length, width, step and alignment.
Enumeration sweep(const Scope& scope, const std::vector<Capabilities>& backends, int64_t max_length, int64_t max_step);

}  // namespace slicecheck
