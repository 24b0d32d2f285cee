// Rows that run backwards, or take one element in 2, 3 or 4.
#include "impl/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/cpu/steps.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h must come first.
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {
namespace {

// Of kGroup interleaved streams, the first or the last.
template <int kGroup, bool kLast, class D>
HWY_INLINE hn::Vec<D> load_stream(D d, const std::byte* from) {
  if constexpr (kGroup == 1) {
    return load(d, from);
  } else if constexpr (kGroup == 3) {
    hn::Vec<D> first, second, last;
    hn::LoadInterleaved3(d, as<hn::TFromD<D>>(from), first, second, last);
    return kLast ? last : first;
  } else {
    const int64_t half_bytes = kGroup / 2 * lanes(d) * static_cast<int64_t>(sizeof(hn::TFromD<D>));
    const auto low = load_stream<kGroup / 2, kLast>(d, from),
               high = load_stream<kGroup / 2, kLast>(d, from + half_bytes);
    return kLast ? hn::ConcatOdd(d, high, low) : hn::ConcatEven(d, high, low);
  }
}

// The vector of elements that starts at `first`. Its loads take in one gap more than lies between its elements: the one
// that follows them in the row, or if kIsLast the one that comes before.
template <int kWidth, int kStep, bool kIsLast, class D>
HWY_INLINE hn::Vec<D> load_stepped(D d, const std::byte* first) {
  constexpr int kGroup = kStep < 0 ? -kStep : kStep;
  constexpr bool kGapBelow = kIsLast == (kStep > 0);
  const int64_t elements = lanes(d) * static_cast<int64_t>(sizeof(hn::TFromD<D>)) / kWidth;
  const std::byte* lowest = kStep > 0 ? first : first + (elements - 1) * kStep * kWidth;
  const auto vector = load_stream<kGroup, kGapBelow>(d, kGapBelow ? lowest - (kGroup - 1) * kWidth : lowest);
  if constexpr (kStep > 0) return vector;
  return kWidth == 16 ? hn::ReverseBlocks(d, vector) : hn::Reverse(d, vector);
}

// Returns false, having done nothing, if the rows are too short for this vector. The last one overlaps the one before.
template <int kWidth, int kStep, class D>
HWY_INLINE bool step_by_vectors(D d, const std::byte* src, std::byte* dst, Axis rows, int64_t extent) {
  constexpr int64_t kStride = int64_t{kStep} * kWidth;
  const int64_t elements = lanes(d) * static_cast<int64_t>(sizeof(hn::TFromD<D>)) / kWidth, last = extent - elements;
  if (last < (kStep == -1 ? 0 : 1)) return false;
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    const auto put = [&](int64_t at) HWY_ATTR {
      store(d, load_stepped<kWidth, kStep, false>(d, from + at * kStride), to + at * kWidth);
    };
    int64_t at = 0;
    for (; at + elements < last; at += 2 * elements) {
      put(at);
      put(at + elements);
    }
    if (at < last) put(at);
    store(d, load_stepped<kWidth, kStep, true>(d, from + last * kStride), to + last * kWidth);
  });
  return true;
}

template <int kWidth, int kStep>
void step_rows(const Job& /*job*/, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  using Lane = hwy::UnsignedFromSize<HWY_MIN(kWidth, 8)>;
  if (!step_by_vectors<kWidth, kStep>(hn::Repartition<Lane, Wide>(), src, dst, rows, row.extent) &&
      !step_by_vectors<kWidth, kStep>(hn::Repartition<Lane, Narrow>(), src, dst, rows, row.extent))
    copy_elements<kWidth>(src, dst, rows, row);
}

}  // namespace

Kernel choose_step(int width_bytes, int64_t step) {
  return by_width(width_bytes, [&](auto width) -> Kernel {
    constexpr int kWidth = width;
    if constexpr (kWidth < 16) {
      if (step == 2) return step_rows<kWidth, 2>;
      if (step == 3) return step_rows<kWidth, 3>;
      if (step == 4) return step_rows<kWidth, 4>;
      if (step == -2) return step_rows<kWidth, -2>;
      if (step == -3) return step_rows<kWidth, -3>;
      if (step == -4) return step_rows<kWidth, -4>;
    }
    return step_rows<kWidth, -1>;
  });
}

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slicecheck::impl::cpu {

HWY_EXPORT(choose_step);

Kernel step_kernel(int width_bytes, int64_t step) { return HWY_DYNAMIC_DISPATCH(choose_step)(width_bytes, step); }

}  // namespace slicecheck::impl::cpu
#endif
