// The front ends of assignments and gradients. Both resolve a region as a slice does, and then fit a value to it.
// numpy, torch and tf use their slice's front end for the region.
#pragma once

#include <cstdint>

#include "impl/front/slice.h"
#include "impl/view.h"

namespace slicecheck::impl {

// StridedSliceAssignV2, dynamic_update_slice and StridedSliceGrad.
Status resolve_cann_assign(Ints shape, const Lists& lists, const Masks<int64_t>& masks, Region& region);
Status resolve_stablehlo_assign(Ints shape, Ints starts, Ints value_shape, Region& region);
Status resolve_cann_gradient(Ints shape, const Lists& lists, const Masks<int64_t>& masks, Region& region);

enum class Fit : uint8_t {
  kExact,                 // every gradient; cann and stablehlo
  kBroadcast,             // numpy and torch: leading 1s are dropped, and the rest is broadcast
  kBroadcastUnlessEmpty,  // tf, which does not look at the value of an empty selection
};

// In NumPy, integers alone pick an element and not a view, and that takes only a value of rank 0.
inline Fit numpy_fit(const Region& region, bool has_ellipsis) {
  return region.output_rank == 0 && !has_ellipsis ? Fit::kExact : Fit::kBroadcast;
}

// Gives `value` the selection's shape, with a stride of 0 where it repeats.
Status fit_value(Fit fit, Ints selection_shape, View& value);

}  // namespace slicecheck::impl
