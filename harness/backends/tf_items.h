// NumPy has no gradient, so the peers get theirs translated into tf. Such a translation has no ellipsis.
#pragma once

#include <vector>

#include "harness/backends/support.h"

namespace slicecheck::backends {

// The index that a translation into numpy would have.
inline std::vector<slicecheck_item> items_of_tf(const slicecheck_slice_args& args, int32_t rank) {
  std::vector<slicecheck_item> items;
  for (int32_t entry = 0; entry < args.begin.size; ++entry) {
    const auto has = [&](slicecheck_mask mask) { return (args.mask_bits[mask] >> entry & 1) != 0; };
    slicecheck_item& item = items.emplace_back(slicecheck_item{.kind = SLICECHECK_NEW_AXIS, .step = 1});
    if (has(SLICECHECK_NEW_AXIS_MASK)) continue;
    --rank;
    item.kind = has(SLICECHECK_SHRINK_AXIS_MASK) ? SLICECHECK_PICK : SLICECHECK_RANGE;
    item.has_begin = has(SLICECHECK_BEGIN_MASK) ? 0 : 1;
    item.has_end = has(SLICECHECK_END_MASK) || args.end.data[entry] < 0 ? 0 : 1;
    item.begin = item.has_begin * args.begin.data[entry];
    item.end = args.end.data[entry];
    if (args.strides.given != 0) item.step = args.strides.data[entry];
  }
  items.insert(items.end(), rank, {.kind = SLICECHECK_RANGE, .step = 1});
  return items;
}

}  // namespace slicecheck::backends
