// How each operation's cases are made. A file in ops/ fills each row, and one that leaves a member out does not
// compile. What an operation means, and which arguments it has, is its row in reference/operations.h.
#pragma once

#include <array>

#include "harness/model/case.h"

namespace slicecheck {

class Enumeration;
class Rng;
class Shrinker;
struct Row;
struct Sizing;
struct SmallScope;

// In percent: of the op's random cases, and for the kinds of view, of its views.
struct DrawShares {
  size_t broken, views, backward_views, overlapping_views, plain_data;
};

struct Operation {
  void (&draw)(Rng&, Call&, const Sizing&);  // a shape and arguments, given the dialect and the dtype
  DrawShares (&shares)(Dialect, const Sizing&);
  void (&mutate)(Rng&, Call&);           // most often into an invalid call
  void (&change_argument)(Rng&, Call&);  // a little
  void (&shrink)(Shrinker&);
  bool (&translate)(const Call& from, const Ruling&, Call& to);  // writes arguments, which the reference then checks
  void (&enumerate)(const SmallScope&, Enumeration&);            // for `exhaust`
  Call (&along_row)(Dialect, Dtype, const Row&);                 // for `sweep`
  // Code that changes shapes and slices knows only slices and fills. So it gets the call's leading one: a call on the
  // same tensor, with the first slice if there is one. `refit` takes its changes back, and makes the rest fit them.
  Call (&leading)(const Call&);
  void (&refit)(Call&, const Call& leading);
  size_t weight;  // how often one of its dialects is drawn, in percent of one of slice's
};

// For an op that is its own leading call.
inline Call itself(const Call& call) { return call; }
inline void replace_call(Call& call, const Call& other) { call = other; }

extern const Operation kSliceOperation, kFillOperation, kAssignOperation, kGradientOperation, kChainOperation;

inline const Operation& operation_of(Op op) {
  constexpr std::array kOperations{&kSliceOperation, &kFillOperation, &kAssignOperation, &kGradientOperation,
                                   &kChainOperation};  // in the order of Op
  static_assert(kOperations.size() == kOpCount);
  return *kOperations[ordinal(op)];
}

template <class Change>
void edit_leading(Call& call, Change change) {
  const Operation& operation = operation_of(call.op);
  Call leading = operation.leading(call);
  change(leading);
  operation.refit(call, leading);
}

}  // namespace slicecheck
