// Carries arguments over to a tensor whose shape has changed.
#pragma once

#include "harness/model/case.h"

namespace slicecheck {

// For each axis of a changed tensor, which it was before, or kAddedAxis.
using Origins = Ints;
inline constexpr int64_t kAddedAxis = -1;

// Where the ranks differ, axes are taken to have come or gone where the shapes first do.
Origins guess_origins(const Ints& before, const Ints& after);

// The list of the same axes afterwards.
Ints carried(const Ints& list, const Origins& origins, int64_t added);

// The cuts of a selection that belong to an input axis.
Selection input_cuts(Selection selection);

inline int64_t lowest_of(const Cut& cut) {
  return cut.step < 0 && cut.count > 1 ? cut.start + (cut.count - 1) * cut.step : cut.start;
}

// A cut like this one, of so many elements and as near to `lowest` as an axis of this size allows.
Cut placed(Cut cut, int64_t count, int64_t lowest, int64_t size);

// The same cut where it still fits, and one that reached the axis's end still does.
Cut refitted(const Cut& cut, int64_t size_before, int64_t size);

// The selection for the changed tensor. `origins` become those of its output.
Selection refitted(const Selection& selection, const Ints& before, const Ints& after, Origins& origins);

}  // namespace slicecheck
