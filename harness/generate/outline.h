// A valid call as a few independent sizes, so that one can be changed and all else follows.
#pragma once

#include <optional>
#include <vector>

#include "harness/model/case.h"

namespace slicecheck {

struct Outline {
  // `count` elements are taken, `step` apart, with others `before` and `after` them. A `gap` makes the tensor a view:
  // the axis's stride is so much longer than all that lies inside it. A fill takes all, so it has only counts and gaps.
  struct Axis {
    int64_t count = 1, step = 1, before = 0, after = 0, gap = 0;
    bool is_backward = false;
  };

  Op op{};
  Dialect dialect{};
  Dtype dtype{};
  reference::FillArgs fill;
  Data data;
  std::vector<Axis> axes;  // outermost first
  int64_t margin = 0;      // before a view's first element

  // Plainly spelled. Nothing if the dialect has no valid call for it, or if that is outside the limits of a case.
  std::optional<Case> build() const;
};

// One element, in the op, dialect and dtype of a valid case and with its data and a fill's value. The rank may be higher,
// if the dialect needs that.
Outline outline_like(const Case& c, int64_t rank);

// Its rows keep their bytes, rounded up. A fill gets a value of that dtype.
Outline with_dtype(Outline outline, Dtype dtype);

// Nothing for a call that is not valid, selects nothing, or is a chain. Of a view, only the gaps are kept.
std::optional<Outline> outline_of(const Case& c);

}  // namespace slicecheck
