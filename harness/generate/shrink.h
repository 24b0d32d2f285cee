// The one shrinker: the cases that are a step simpler than a given one.
#pragma once

#include <array>
#include <vector>

#include "harness/model/case.h"

namespace slicecheck {

// "Simpler" as a sort key: fewer steps, then fewer elements, lower rank, no view, not empty, fewer words, smaller
// numbers, default data. Every step lowers it, so shrinking ends.
using Complexity = std::array<uint64_t, 9>;
Complexity complexity(const Case& c, const Ruling& ruling);
inline Complexity complexity(const Case& c) { return complexity(c, reference::resolve(c.call)); }

// Whether a change of a call has brought it under a disputed rule, where a failure may be only another reading.
bool adds_dispute(const Ruling& before, const Ruling& after);

// Numbers from `goal` towards `value`, in halving steps, without `value` itself.
Ints towards(int64_t value, int64_t goal);

// The operation offers it changed calls, and it keeps those that smaller() may give.
class Shrinker {
 public:
  explicit Shrinker(const Case& c);
  std::vector<Case> run();

  const Call& call() const { return call_; }
  const Ruling& ruling() const { return ruling_; }

  void offer(Call call);
  void edit(const auto& change) {
    Call call = call_;
    change(call);
    offer(std::move(call));
  }
  // Shortens or removes an axis and keeps the spelling, in case the fault lies there.
  void shrink_shape(int64_t each_size_below);
  void shrink_view();
  // Offers each simpler leading call, with the rest made to fit.
  void shrink_leading();

 private:
  void keep(Case c);
  void keep_call(Call call);
  int64_t view_margin() const;

  const Call& call_;
  Ruling ruling_;
  Complexity limit_;
  int64_t most_work_bytes_, most_input_bytes_;
  Case base_;
  std::vector<std::pair<Complexity, Case>> found_;
};

// Offers a simpler selection, shape, view or spelling.
void shrink_slice(Shrinker& shrinker);

// Simplest first. Each keeps the op, dialect and dtype, and is valid, or not by the same rule, as `c` is. None has an
// `expect`, or comes under a disputed rule that `c` does not.
inline std::vector<Case> smaller(const Case& c) { return Shrinker(c).run(); }

}  // namespace slicecheck
