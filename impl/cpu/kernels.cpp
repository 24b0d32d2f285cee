#include "impl/cpu/kernels.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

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

// Covers [0, count) with calls of block(d, at), each worth Lanes(d) / kLanesPerUnit units. The last call overlaps the
// one before instead of passing the end. Returns false, having done nothing, if even a 16-byte vector is too long.
template <class T, int64_t kLanesPerUnit = 1, class Block>
HWY_INLINE bool cover(int64_t count, const Block& block) {
  const auto with = [&](auto d) HWY_ATTR {
    const int64_t units = lanes(d) / kLanesPerUnit;
    if (count < units) return false;
    for (int64_t at = 0; at < count - units; at += units) block(d, at);
    block(d, count - units);
    return true;
  };
  return with(hn::ScalableTag<T>()) || with(hn::Full128<T>());
}

// Copies fewer than 16 bytes as two pieces that may overlap. Piece sizes are multiples of any width that divides
// `bytes`, so with kFromPattern both pieces can come from the pattern's start.
template <bool kFromPattern, int64_t kPiece = 8>
HWY_INLINE void copy_short(const std::byte* src, std::byte* dst, int64_t bytes) {
  if (bytes >= kPiece) {
    std::memcpy(dst, src, kPiece);
    std::memcpy(dst + bytes - kPiece, kFromPattern ? src : src + bytes - kPiece, kPiece);
  } else if constexpr (kPiece > 1) {
    copy_short<kFromPattern, kPiece / 2>(src, dst, bytes);
  }
}

// Any strides. With a source stride of 0 this is also the strided fill.
template <int kWidth>
HWY_INLINE void element_row(const std::byte* src, std::byte* dst, Plan::Axis row) {
  for (int64_t i = 0; i < row.extent; ++i)
    std::memcpy(dst + i * row.dst_stride_bytes, src + i * row.src_stride_bytes, kWidth);
}

HWY_INLINE void contiguous_row(const std::byte* src, std::byte* dst, Plan::Axis row) {
  const int64_t bytes = row.extent * row.dst_stride_bytes;
  if (!cover<uint8_t>(bytes, [&](auto d, int64_t at) HWY_ATTR { store(d, load(d, src + at), dst + at); })) {
    copy_short<false>(src, dst, bytes);
  }
}

// The row's length is a multiple of the width, so the overlapping last vector is in phase with the pattern.
HWY_INLINE void fill_row(const std::byte* pattern, std::byte* dst, Plan::Axis row) {
  const int64_t bytes = row.extent * row.dst_stride_bytes;
  Pattern local;  // a copy cannot alias `dst`, so its load leaves the loop
  std::memcpy(local.data(), pattern, local.size());
  const auto block = [&](auto d, int64_t at)
                         HWY_ATTR { store(d, hn::LoadDup128(d, as<uint8_t>(local.data())), dst + at); };
  if (!cover<uint8_t>(bytes, block)) copy_short<true>(pattern, dst, bytes);
}

template <int kWidth>
HWY_INLINE void reversed_row(const std::byte* src, std::byte* dst, Plan::Axis row) {
  constexpr int kLaneBytes = kWidth == 16 ? 8 : kWidth, kLanesPerElement = kWidth / kLaneBytes;
  const auto block = [&](auto d, int64_t at) HWY_ATTR {
    const auto vector = load(d, src - (at + lanes(d) / kLanesPerElement - 1) * kWidth);
    store(d, kWidth == 16 ? hn::ReverseBlocks(d, vector) : hn::Reverse(d, vector), dst + at * kWidth);
  };
  if (!cover<hwy::UnsignedFromSize<kLaneBytes>, kLanesPerElement>(row.extent, block))
    element_row<kWidth>(src, dst, row);
}

// Of kGroup interleaved streams, the first or the last.
template <int kGroup, bool kLast, class D>
HWY_INLINE hn::Vec<D> load_stream(D d, const std::byte* from) {
  hn::Vec<D> first, second, third, last;
  const auto* elements = as<hn::TFromD<D>>(from);
  if constexpr (kGroup == 2) hn::LoadInterleaved2(d, elements, first, last);
  if constexpr (kGroup == 3) hn::LoadInterleaved3(d, elements, first, second, last);
  if constexpr (kGroup == 4) hn::LoadInterleaved4(d, elements, first, second, third, last);
  return kLast ? last : first;
}

// A vector reads on to just short of the element after its last, so the row's last element is copied alone.
template <int kWidth, int kStep>
HWY_INLINE void stepped_row(const std::byte* src, std::byte* dst, Plan::Axis row) {
  constexpr int64_t kStride = int64_t{kStep} * kWidth;
  const auto block = [&](auto d, int64_t at) HWY_ATTR {
    if constexpr (kStep > 0) {
      store(d, load_stream<kStep, false>(d, src + at * kStride), dst + at * kWidth);
    } else {
      store(d, hn::Reverse(d, load_stream<-kStep, true>(d, src + (at + lanes(d)) * kStride + kWidth)),
            dst + at * kWidth);
    }
  };
  const int64_t last = row.extent - 1;
  if (!cover<hwy::UnsignedFromSize<kWidth>>(last, block)) return element_row<kWidth>(src, dst, row);
  std::memcpy(dst + last * kWidth, src + last * kStride, kWidth);
}

template <void (*kRow)(const std::byte*, std::byte*, Plan::Axis)>
void each_row(const std::byte* src, std::byte* dst, Plan::Axis rows, Plan::Axis row) {
  for (int64_t i = 0; i < rows.extent; ++i) kRow(src + i * rows.src_stride_bytes, dst + i * rows.dst_stride_bytes, row);
}

template <int kWidth>
Kernel copy_kernel_of_width(const Plan::Axis& row) {
  const bool packed = row.dst_stride_bytes == kWidth && row.src_stride_bytes % kWidth == 0;
  const int64_t step = packed ? row.src_stride_bytes / kWidth : 0;
  if (step == 1) return each_row<contiguous_row>;
  if (step == -1) return each_row<reversed_row<kWidth>>;
  if constexpr (kWidth < 16) {  // a 16-byte element is a vector already
    if (step == 2) return each_row<stepped_row<kWidth, 2>>;
    if (step == 3) return each_row<stepped_row<kWidth, 3>>;
    if (step == 4) return each_row<stepped_row<kWidth, 4>>;
    if (step == -2) return each_row<stepped_row<kWidth, -2>>;
    if (step == -3) return each_row<stepped_row<kWidth, -3>>;
    if (step == -4) return each_row<stepped_row<kWidth, -4>>;
  }
  return each_row<element_row<kWidth>>;
}

}  // namespace

Kernel choose_copy(int width_bytes, const Plan::Axis& row) {
  switch (width_bytes) {
    case 1:
      return copy_kernel_of_width<1>(row);
    case 2:
      return copy_kernel_of_width<2>(row);
    case 4:
      return copy_kernel_of_width<4>(row);
    case 8:
      return copy_kernel_of_width<8>(row);
    default:
      return copy_kernel_of_width<16>(row);
  }
}

Kernel choose_fill(int width_bytes, const Plan::Axis& row) {
  return row.dst_stride_bytes == width_bytes ? each_row<fill_row> : choose_copy(width_bytes, row);
}

const char* chosen_target() { return hwy::TargetName(HWY_TARGET); }

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slicecheck::impl::cpu {

HWY_EXPORT(choose_copy);
HWY_EXPORT(choose_fill);
HWY_EXPORT(chosen_target);

Kernel copy_kernel(int width_bytes, const Plan::Axis& row) {
  return HWY_DYNAMIC_DISPATCH(choose_copy)(width_bytes, row);
}
Kernel fill_kernel(int width_bytes, const Plan::Axis& row) {
  return HWY_DYNAMIC_DISPATCH(choose_fill)(width_bytes, row);
}
const char* target_name() { return HWY_DYNAMIC_DISPATCH(chosen_target)(); }

}  // namespace slicecheck::impl::cpu
#endif
