// From a plan to one launch: which kernel, how many blocks, and its arguments. Pure, and it allocates nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "impl/cuda/kernels/arguments.h"
#include "impl/plan.h"

namespace slicecheck::impl::cuda {

// Any values give the right result. Tests lower them, so that small cases reach every kernel.
struct Tuning {
  // Below this a call's time is its latency, which the plainest kernel keeps lowest.
  int64_t large_units = 1 << 20;
  // Below this there are too few threads to fill a device, so each takes one item.
  int64_t batched_items = 1 << 17;
  // Eight blocks of the most fit in a multiprocessor's shared memory. It is from 64 to this default, or 0 for no tiles.
  int64_t most_tile_bytes = 16 << 10;
  int64_t least_tile_bytes = 2 << 10;
  bool always_wide = false;
};

inline constexpr int64_t kMaxBlocks = INT32_MAX;

struct Launch {
  size_t variant = 0;  // in kVariants
  int64_t blocks = 0;  // none for an empty plan; above kMaxBlocks it cannot be launched
  uint32_t shared_bytes = 0;
  union {
    UnitArguments<uint32_t> units;
    UnitArguments<uint64_t> wide_units;
    RowArguments<uint32_t> rows;
    RowArguments<uint64_t> wide_rows;
    TileArguments tiles;
  } arguments;
};

// From a plan's lowest byte to its highest, on one side. It is empty if `first` is null.
inline Range hull_of(const Plan& plan, const void* first, int64_t offset_bytes, int64_t Plan::Axis::* stride_bytes) {
  if (first == nullptr || plan.elements == 0) return {};
  const Address start = reinterpret_cast<uintptr_t>(first) + offset_bytes;
  Range hull{start, start + plan.width_bytes};
  for (const Plan::Axis& axis : std::span(plan.axes).first(plan.rank))
    (axis.*stride_bytes < 0 ? hull.begin : hull.end) += (axis.extent - 1) * axis.*stride_bytes;
  return hull;
}

// The pointers are those of the tensors' first elements, and are not followed. The destination's elements are apart
// from each other, and from all between the lowest and the highest of the source's.
Launch prepare_copy(const Plan& plan, const void* src, void* dst, const Tuning& tuning = {});
Launch prepare_fill(const Plan& plan, const Pattern& pattern, void* dst, const Tuning& tuning = {});

}  // namespace slicecheck::impl::cuda
