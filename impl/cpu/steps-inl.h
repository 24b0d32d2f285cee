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
    if constexpr (kLineVectors && std::is_same_v<hn::Repartition<uint8_t, D>, Wide>) {
      // A long row's stores are aligned. If its loads then are not, their lines are fetched, up to two for a store.
      if (extent * kWidth >= 2 * kNearBytes) {
        at = bytes_to_boundary(to, kLineBytes) / kWidth;
        if (at > 0) put(0);
        if (kStep * kStep <= 4 && bytes_to_boundary(from + at * kStride + (kStep < 0 ? kWidth : 0), kLineBytes) != 0) {
          const int64_t ahead_bytes = distance_ahead(rows, extent * kWidth, kStep * kNearBytes);
          for (; at < last; at += elements) {
            fetch_lines<kStep>(from + at * kStride, ahead_bytes);
            fetch_near(to + at * kWidth);
            put(at);
          }
        }
      }
    }
    for (; at + elements < last; at += 2 * elements) {
      put(at);
      put(at + elements);
    }
    if (at < last) put(at);
    store(d, load_stepped<kWidth, kStep, true>(d, from + last * kStride), to + last * kWidth);
  });
  return true;
}

template <int kWidth>
using Lane = hwy::UnsignedFromSize<HWY_MIN(kWidth, 8)>;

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

template <int kWidth, int kStep>
HWY_NOINLINE void step_near_rows(const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  if (!step_by_vectors<kWidth, kStep>(hn::Repartition<Lane<kWidth>, Wide>(), src, dst, rows, row.extent) &&
      !step_by_vectors<kWidth, kStep>(hn::Repartition<Lane<kWidth>, Narrow>(), src, dst, rows, row.extent))
    copy_elements<kWidth>(src, dst, rows, row);
}

// A long row's middle goes by lines, and its two ends as rows of their own.
template <int kWidth, int kStep>
void step_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t bytes = row.extent * kWidth;
  if (job.reach == Reach::kNear || bytes < kFetchedRowBytes) return step_near_rows<kWidth, kStep>(src, dst, rows, row);
  const int64_t ahead_bytes = distance_ahead(rows, bytes, kStep > 0 ? kFarAheadBytes : -kFarAheadBytes);
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    const auto by_vectors = [&](int64_t begin, int64_t end) HWY_ATTR {
      step_near_rows<kWidth, kStep>(from + begin * kStep, to + begin, {1, 0, 0},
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
