// What the kernels share. Highway includes it once for each target.
#if defined(SLICECHECK_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLICECHECK_VECTORS_INL_H
#undef SLICECHECK_VECTORS_INL_H
#else
#define SLICECHECK_VECTORS_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstdlib>
#include <cstring>

#include "impl/cpu/copy_few.h"
#include "impl/cpu/copy_short.h"
#include "impl/cpu/kernels.h"
#include "impl/cpu/scramble.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Wide = hn::CappedTag<uint8_t, 64>;
using Narrow = hn::Full128<uint8_t>;

template <class D>
HWY_INLINE int64_t lanes(D d) {
  return static_cast<int64_t>(hn::Lanes(d));
}

template <class T>
HWY_INLINE const T* as(const std::byte* bytes) {
  return reinterpret_cast<const T*>(bytes);
}

// Widened elements may lie at any address, so whole vectors go through bytes.
template <class D>
HWY_INLINE hn::Vec<D> load(D d, const std::byte* from) {
  return hn::BitCast(d, hn::LoadU(hn::Repartition<uint8_t, D>(), as<uint8_t>(from)));
}

template <class D>
HWY_INLINE void store(D /*d*/, hn::Vec<D> vector, std::byte* to) {
  const hn::Repartition<uint8_t, D> d8;
  hn::StoreU(hn::BitCast(d8, vector), d8, reinterpret_cast<uint8_t*>(to));
}

// Past the caches, to an address that is a multiple of the vector's size.
template <class V>
HWY_INLINE void stream(V vector, std::byte* to) {
  hn::Stream(vector, hn::DFromV<V>(), reinterpret_cast<uint8_t*>(to));
}

// The address may lie past the input, where a prefetch does nothing.
HWY_INLINE void prefetch(const std::byte* from, int64_t ahead_bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  hwy::Prefetch(reinterpret_cast<const std::byte*>(reinterpret_cast<uintptr_t>(from) + ahead_bytes));
}

// Whether a vector is a whole cache line. One that is not aligned then always lies in two.
inline constexpr bool kLineVectors = HWY_TARGET <= HWY_AVX3;
// Whether one instruction permutes the bytes of such a vector. Skylake and Cascade Lake go down only to pairs of them.
inline constexpr bool kPermutesBytes = HWY_TARGET <= HWY_AVX3_DL;

// Those targets wait for L2 unless told what comes next. On the others this costs more than it saves.
inline constexpr int64_t kNearBytes = 512;
HWY_INLINE void fetch_near(const std::byte* at, int64_t ahead_bytes = kNearBytes) {
  if constexpr (kLineVectors) prefetch(at, ahead_bytes);
}

// What is fetched is further along a long row, or else the same place in the next row.
HWY_INLINE int64_t distance_ahead(Axis rows, int64_t row_bytes, int64_t along_bytes) {
  return row_bytes < 4096 && rows.extent > 1 ? rows.src_stride_bytes : along_bytes;
}

// From memory the next row is too soon, so it is the one that lies as far on in the work. Along a long row, only the
// targets with line vectors gain by fetching.
HWY_INLINE int64_t streamed_distance_ahead(Axis rows, int64_t row_bytes, bool forwards) {
  if (!kLineVectors && row_bytes >= 2 * kStreamedAheadBytes) return 0;
  if (row_bytes >= 2 * kStreamedAheadBytes || rows.extent == 1 || std::abs(rows.src_stride_bytes) > INT32_MAX)
    return forwards ? kStreamedAheadBytes : -kStreamedAheadBytes;
  return (kStreamedAheadBytes / row_bytes + 1) * rows.src_stride_bytes;
}

// From an address to the next multiple of a power of 2.
HWY_INLINE int64_t bytes_to_boundary(const std::byte* address, int64_t alignment) {
  return static_cast<int64_t>(0 - reinterpret_cast<uintptr_t>(address)) & (alignment - 1);
}

// `axis` is a copy, because a store of bytes might change the original for all that the compiler knows.
template <class Body>
HWY_INLINE void each(Axis axis, const std::byte* src, std::byte* dst, const Body& body) {
  for (int64_t i = 0; i < axis.extent; ++i) body(src + i * axis.src_stride_bytes, dst + i * axis.dst_stride_bytes);
}

// The same, for a body to whose every address the compiler would otherwise add the loop's offset.
template <class Body>
HWY_INLINE void each_by_pointers(Axis axis, const std::byte* src, std::byte* dst, const Body& body) {
  for (int64_t left = axis.extent; left > 0; --left, src += axis.src_stride_bytes, dst += axis.dst_stride_bytes)
    body(src, dst);
}

// The same for long rows, in a scrambled order. The body also gets the input of a row that comes some 4 KiB later.
template <class Body>
HWY_INLINE void each_row_scrambled(Axis rows, int64_t row_bytes, const std::byte* src, std::byte* dst,
                                   const Body& body) {
  const int64_t rounded = in_whole_rounds<1>(rows.extent), lead = (2 * kFarAheadBytes - 1) / row_bytes + 1;
  const auto row_in_turn = [&](int64_t turn) HWY_ATTR { return turn < rounded ? scrambled<1>(turn) : turn; };
  for (int64_t turn = 0; turn < rows.extent; ++turn) {
    const int64_t at = row_in_turn(turn), later = row_in_turn(HWY_MIN(turn + lead, rows.extent - 1));
    body(src + at * rows.src_stride_bytes, dst + at * rows.dst_stride_bytes, src + later * rows.src_stride_bytes);
  }
}

// Calls body(item) for the items in whole rounds, scrambled, and returns how many those are.
template <int64_t kBlock, class Body>
HWY_INLINE int64_t each_scrambled(int64_t items, const Body& body) {
  const int64_t rounded = in_whole_rounds<kBlock>(items);
  for (int64_t block = 0; block < rounded; block += kBlock) {
    const int64_t first = scrambled<kBlock>(block);
    HWY_UNROLL(4)
    for (int64_t i = 0; i < kBlock; ++i) body(first + i);
  }
  return rounded;
}

// In order, for a body so short that the loop's own cost would show.
template <class Body>
HWY_INLINE void each_by_fours(Axis axis, const std::byte* src, std::byte* dst, const Body& body) {
  const auto [extent, src_stride, dst_stride] = axis;
  int64_t left = extent;
  for (; left > 4; left -= 4, src += 4 * src_stride, dst += 4 * dst_stride) {
    body(src, dst);
    body(src + src_stride, dst + dst_stride);
    body(src + 2 * src_stride, dst + 2 * dst_stride);
    body(src + 3 * src_stride, dst + 3 * dst_stride);
  }
  if (left > 0) body(src, dst);
  if (left > 1) body(src + src_stride, dst + dst_stride);
  if (left > 2) body(src + 2 * src_stride, dst + 2 * dst_stride);
  if (left > 3) body(src + 3 * src_stride, dst + 3 * dst_stride);
}

template <int kWidth>
HWY_INLINE void copy_elements(const std::byte* src, std::byte* dst, Axis rows, Axis row) {
  each(rows, src, dst, [&](const std::byte* row_src, std::byte* row_dst) HWY_ATTR {
    each(row, row_src, row_dst, [](const std::byte* from, std::byte* to) HWY_ATTR { std::memcpy(to, from, kWidth); });
  });
}

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
