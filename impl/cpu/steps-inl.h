// Rows that run backwards, or take one element in 2, 3 or 4.
#include "impl/cpu/kernels.h"
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {
namespace {

// Of kGroup interleaved streams, the first or the last.
template <int kGroup, bool kLast, class D>
HWY_INLINE hn::Vec<D> load_stream(D d, const std::byte* from) {
  if constexpr (kGroup == 1) {
    return load(d, from);
  } else if constexpr (kGroup == 3 && kLineVectors && (kPermutesBytes || sizeof(hn::TFromD<D>) > 1)) {
    // Two permutes, where the general way takes a dozen.
    using Lane = hn::TFromD<D>;
    const auto count = static_cast<Lane>(lanes(d));
    const int64_t bytes = count * static_cast<int64_t>(sizeof(Lane));
    const auto own = hn::Iota(d, 0), source = hn::Add(hn::Add(own, own), hn::Iota(d, kLast ? 2 : 0));
    const auto early = hn::IndicesFromVec(d, hn::And(source, hn::Set(d, 2 * count - 1))),
               late = hn::IndicesFromVec(d, hn::And(source, hn::Set(d, count - 1)));
    return hn::IfThenElse(hn::Lt(source, hn::Set(d, 2 * count)),
                          hn::TwoTablesLookupLanes(d, load(d, from), load(d, from + bytes), early),
                          hn::TableLookupLanes(load(d, from + 2 * bytes), late));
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

// The input of one line of output.
template <int kStep>
HWY_INLINE void fetch_lines(const std::byte* from, int64_t ahead_bytes) {
  HWY_UNROLL(4)
  for (int i = 0; i < (kStep < 0 ? -kStep : kStep); ++i) prefetch(from, ahead_bytes + i * kLineBytes);
}

template <int kWidth>
using Lane = hwy::UnsignedFromSize<HWY_MIN(kWidth, 8)>;

// Makes the vector of a row's output that starts at the element `at`.
template <int kWidth, int kStep, bool kIsLast, class Bytes = Wide>
HWY_INLINE void put_stepped(const std::byte* from, std::byte* to, int64_t at) {
  const hn::Repartition<Lane<kWidth>, Bytes> d;
  store(d, load_stepped<kWidth, kStep, kIsLast>(d, from + at * kStep * kWidth), to + at * kWidth);
}

// A row's last vector overlaps the one before, and is narrow if that is enough.
template <int kWidth, int kStep>
HWY_NOINLINE void step_short_rows(const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  constexpr int64_t kNarrow = 16 / kWidth, kSpare = kStep == -1 ? 0 : 1;
  const int64_t wide = lanes(Wide()) / kWidth, extent = row.extent;
  if (extent < kNarrow + kSpare) return copy_elements<kWidth>(src, dst, rows, row);
  if (extent < wide + kSpare || wide == kNarrow) {
    return each_by_pointers(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
      for (int64_t at = 0; at < extent - kNarrow; at += kNarrow)
        put_stepped<kWidth, kStep, false, Narrow>(from, to, at);
      put_stepped<kWidth, kStep, true, Narrow>(from, to, extent - kNarrow);
    });
  }
  const bool ends_narrow = (extent - 1) % wide < kNarrow;
  each_by_pointers(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    put_stepped<kWidth, kStep, false>(from, to, 0);
    for (int64_t at = wide; at < extent - wide; at += wide) put_stepped<kWidth, kStep, false>(from, to, at);
    if (ends_narrow) return put_stepped<kWidth, kStep, true, Narrow>(from, to, extent - kNarrow);
    put_stepped<kWidth, kStep, true>(from, to, extent - wide);
  });
}

// Makes a long row's first vector, and returns the element from which whole ones are aligned in the output.
template <int kWidth, int kStep>
HWY_INLINE int64_t put_first(const std::byte* from, std::byte* to) {
  put_stepped<kWidth, kStep, false>(from, to, 0);
  return bytes_to_boundary(to + 1, lanes(Wide())) / kWidth + 1;
}

// Long rows within a core's own caches.
template <int kWidth, int kStep>
HWY_NOINLINE void step_near_rows(const std::byte* src, std::byte* dst, const Axis& rows, int64_t extent) {
  constexpr int64_t kStride = int64_t{kStep} * kWidth;
  const int64_t elements = lanes(Wide()) / kWidth, last = extent - elements;
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    const auto put = [&](int64_t at) HWY_ATTR { put_stepped<kWidth, kStep, false>(from, to, at); };
    int64_t at = put_first<kWidth, kStep>(from, to);
    if constexpr (kLineVectors && kStep * kStep <= 4) {
      const int64_t gap = bytes_to_boundary(from + at * kStride + (kStep < 0 ? kWidth : 0), kLineBytes);
      if (kStep == 2 && gap == kLineBytes - kWidth) {
        // The loads of odd elements are aligned too, if they take in the gap before.
        for (; at < last; at += elements) put_stepped<kWidth, kStep, true>(from, to, at);
      } else if (gap != 0 && rows.extent * extent * kWidth > 16 * kNearBytes) {
        // Other loads lie in two lines, which beyond L1 are fetched.
        const int64_t ahead_bytes = distance_ahead(rows, extent * kWidth, kStep * kNearBytes);
        for (; at < last; at += elements) {
          fetch_lines<kStep>(from + at * kStride, ahead_bytes);
          fetch_near(to + at * kWidth);
          put(at);
        }
      }
    }
    for (; at + elements < last; at += 2 * elements) {
      put(at);
      put(at + elements);
    }
    if (at < last) put(at);
    put_stepped<kWidth, kStep, true>(from, to, last);
  });
}

template <int kWidth, int kStep>
HWY_NOINLINE void step_scrambled_rows(const std::byte* src, std::byte* dst, const Axis& rows, int64_t extent) {
  const int64_t elements = lanes(Wide()) / kWidth, last = extent - elements;
  each_row_scrambled(rows, extent * kWidth * std::abs(kStep), src, dst,
                     [&](const std::byte* from, std::byte* to, const std::byte* later) HWY_ATTR {
                       fetch_lines<kStep>(later, kStep < 0 ? kStep * kLineBytes : 0);
                       const int64_t first = put_first<kWidth, kStep>(from, to),
                                     vectors = (extent - 1 - first) / elements;
                       const auto put = [&](int64_t vector) HWY_ATTR {
                         const int64_t at = first + vector * elements;
                         fetch_lines<kStep>(later, (kStep < 0 ? at + elements - 1 : at) * kStep * kWidth);
                         put_stepped<kWidth, kStep, false>(from, to, at);
                       };
                       for (int64_t vector = each_scrambled<2>(vectors, put); vector < vectors; ++vector) put(vector);
                       fetch_lines<kStep>(later, (kStep < 0 ? extent - 1 : last) * kStep * kWidth);
                       put_stepped<kWidth, kStep, true>(from, to, last);
                     });
}

// Whole lines of a row's output, made from input that is fetched `ahead_bytes` early. An element follows the last of
// them.
template <int kWidth, int kStep, bool kStreams>
HWY_INLINE void step_by_lines(const std::byte* src, std::byte* dst, int64_t lines, int64_t ahead_bytes) {
  const hn::Repartition<Lane<kWidth>, Wide> d;
  for (int64_t line = 0; line < lines; ++line, src += kStep * kLineBytes, dst += kLineBytes) {
    fetch_lines<kStep>(src, ahead_bytes);
    if constexpr (!kStreams) fetch_near(dst, 2 * kNearBytes);
    HWY_UNROLL(4)
    for (int64_t at = 0; at < kLineBytes; at += lanes(Wide())) {
      const auto bytes = hn::BitCast(Wide(), load_stepped<kWidth, kStep, false>(d, src + at * kStep));
      kStreams ? stream(bytes, dst + at) : store(Wide(), bytes, dst + at);
    }
  }
}

// Beyond a core's own caches, a long row's middle goes by lines, and its two ends as rows of their own.
template <int kWidth, int kStep>
HWY_NOINLINE void step_far_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows,
                                const Axis& row) {
  const int64_t bytes = row.extent * kWidth;
  const int64_t ahead_bytes = job.reach == Reach::kStreamed
                                  ? streamed_distance_ahead(rows, bytes * std::abs(kStep), kStep > 0)
                                  : distance_ahead(rows, bytes, kStep > 0 ? kFarAheadBytes : -kFarAheadBytes);
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    const auto by_vectors = [&](int64_t begin, int64_t end) HWY_ATTR {
      step_short_rows<kWidth, kStep>(from + begin * kStep, to + begin, {1, 0, 0},
                                     {(end - begin) / kWidth, row.src_stride_bytes, kWidth});
    };
    const int64_t gap = bytes_to_boundary(to, kLineBytes), head = gap / kWidth * kWidth,
                  lines = (bytes - head - 1) / kLineBytes;
    if (head > 0) by_vectors(0, head);
    if (job.reach == Reach::kStreamed && head == gap) {
      step_by_lines<kWidth, kStep, true>(from + head * kStep, to + head, lines, ahead_bytes);
    } else {
      step_by_lines<kWidth, kStep, false>(from + head * kStep, to + head, lines, ahead_bytes);
    }
    by_vectors(head + lines * kLineBytes, bytes);
  });
}

template <int kWidth, int kStep>
void step_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  if (row.extent * kWidth < kLongStepRowBytes) return step_short_rows<kWidth, kStep>(src, dst, rows, row);
  if constexpr (kLineVectors) {
    if (job.scrambles) return step_scrambled_rows<kWidth, kStep>(src, dst, rows, row.extent);
  }
  if (job.reach == Reach::kNear) return step_near_rows<kWidth, kStep>(src, dst, rows, row.extent);
  step_far_rows<kWidth, kStep>(job, src, dst, rows, row);
}

}  // namespace

Kernel choose_step(int width_bytes, int64_t step) {
  return with_width(width_bytes, [&](auto width) -> Kernel {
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
