// What the thread bodies share. A body reaches memory only through its `Thread`, which is the device's or the
// emulation's, and has:
//
//   block, index                      its place in the grid
//   load<T>(address)                  global memory, aligned to T
//   store(address, value)
//   stage(offset, address)            a vector from global to shared memory, which has arrived after the barrier
//   put(offset, vector)               shared memory, before the barrier
//   get<T>(offset)                    shared memory, after the barrier
#pragma once

#include "impl/cuda/kernels/arguments.h"

namespace slicecheck::impl::cuda {

// Turns `numbers` into offsets. The loop over axes is outside, so that each axis is fetched once.
template <int kItems, class Index>
SLICECHECK_DEVICE void locate(const Walk<Index>& walk, Index (&numbers)[kItems], Index (&src)[kItems],
                              Index (&dst)[kItems]) {
  SLICECHECK_UNROLL
  for (int i = 0; i < kItems; ++i) {
    src[i] = walk.src_origin + numbers[i] * walk.src_step;
    dst[i] = numbers[i] * walk.dst_step;
  }
  SLICECHECK_NO_UNROLL
  for (int k = 0; k < walk.outer_axes; ++k) {
    const auto axis = walk.axes[k];
    SLICECHECK_UNROLL
    for (int i = 0; i < kItems; ++i) {
      numbers[i] = axis.inner_extent.divide(numbers[i]);
      src[i] += numbers[i] * axis.src_carry;
      dst[i] += numbers[i] * axis.dst_carry;
    }
  }
}

// Neighbouring threads take neighbouring items.
template <int kItems, class Index, class Thread>
SLICECHECK_DEVICE Index item_number(const Thread& thread, int item) {
  return Index{thread.block} * (kItems * kBlockThreads) + thread.index + item * kBlockThreads;
}

// `byte` is a multiple of the unit's size.
template <class Unit>
SLICECHECK_DEVICE Unit part_of(Vector vector, uint32_t byte) {
  if constexpr (sizeof(Unit) == sizeof(Vector)) {
    return vector;
  } else {
    return static_cast<Unit>((byte < 8 ? vector.low : vector.high) >> byte % 8 * 8);
  }
}

SLICECHECK_DEVICE bool holds_vector(Range range, Address address) {
  return address >= range.begin && address + sizeof(Vector) <= range.end;
}

// The aligned vector at an end of the source, with zeros for what lies outside.
template <class Unit, class Thread>
SLICECHECK_DEVICE Vector load_edge(Thread& thread, Range source, Address address) {
  const uint32_t from = address < source.begin ? source.begin - address : 0;
  const uint32_t to = address + sizeof(Vector) > source.end ? source.end - address : sizeof(Vector);
  Vector vector{};
  SLICECHECK_NO_UNROLL
  for (uint32_t byte = from; byte < to; byte += sizeof(Unit)) {
    const uint64_t bits = uint64_t{thread.template load<Unit>(address + byte)} << byte % 8 * 8;
    vector.low |= byte < 8 ? bits : 0;
    vector.high |= byte < 8 ? 0 : bits;
  }
  return vector;
}

}  // namespace slicecheck::impl::cuda
