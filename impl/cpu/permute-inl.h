// Any pattern of up to 64 bytes that repeats in a packed output, each put together from up to four whole vectors.
#include "impl/cpu/kernels.h"
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {

#if HWY_TARGET <= HWY_AVX3
namespace {

// Picks lanes from up to four vectors. Indices count from the first vector's first lane.
template <class Lane, int kLoads>
class LanePicker {
 public:
  using D = hn::Repartition<Lane, Wide>;

  HWY_INLINE explicit LanePicker(hn::Vec<D> indices)
      : in_one_(hn::And(indices, hn::Set(D(), kCount - 1))),
        in_two_(hn::And(indices, hn::Set(D(), 2 * kCount - 1))),
        is_early_(hn::Eq(indices, in_two_)) {}

  HWY_INLINE hn::Vec<Wide> operator()(const hn::Vec<Wide>* vectors) const {
    auto picked = from_pair<0>(vectors);
    if constexpr (kLoads > 2) picked = hn::IfThenElse(is_early_, picked, from_pair<2>(vectors));
    return hn::BitCast(Wide(), picked);
  }

 private:
  static constexpr Lane kCount = kLineBytes / sizeof(Lane);

  template <int kFirst>
  HWY_INLINE hn::Vec<D> from_pair(const hn::Vec<Wide>* vectors) const {
    const D d;
    const auto first = hn::BitCast(d, vectors[kFirst]);
    if constexpr (kFirst + 1 == kLoads) {
      return hn::TableLookupLanes(first, hn::IndicesFromVec(d, in_one_));
    } else {
      return hn::TwoTablesLookupLanes(d, first, hn::BitCast(d, vectors[kFirst + 1]), hn::IndicesFromVec(d, in_two_));
    }
  }

  hn::Vec<D> in_one_, in_two_;
  hn::Mask<D> is_early_;
};

// Picks aligned pairs of bytes: those that hold the sources of the even bytes, or with kOdd of the odd ones.
template <int kLoads, bool kOdd = false>
struct PairPicker : LanePicker<uint16_t, kLoads> {
  HWY_INLINE explicit PairPicker(hn::Vec<Wide> sources)
      : LanePicker<uint16_t, kLoads>(
            hn::ShiftRight<9>(hn::ShiftLeft<kOdd ? 0 : 8>(hn::BitCast(hn::Repartition<uint16_t, Wide>(), sources)))) {}
};

// Picks bytes with no instruction for that: two picks of pairs, and then the right half of each pair.
template <int kLoads>
class HalfPairPicker {
 public:
  HWY_INLINE explicit HalfPairPicker(hn::Vec<Wide> sources)
      : even_(sources),
        odd_(sources),
        halves_(hn::Or(hn::And(hn::Iota(Wide(), 0), hn::Set(Wide(), 14)), hn::And(sources, hn::Set(Wide(), 1)))) {}

  HWY_INLINE hn::Vec<Wide> operator()(const hn::Vec<Wide>* vectors) const {
    return hn::OddEven(hn::TableLookupBytes(odd_(vectors), halves_), hn::TableLookupBytes(even_(vectors), halves_));
  }

 private:
  PairPicker<kLoads> even_;
  PairPicker<kLoads, true> odd_;
  hn::Vec<Wide> halves_;
};

// Makes one group. Masks keep it to the group's own span on both sides. A store costs more if it lies in two lines,
// even where it is masked, so a short group has one of half the size.
template <int kLoads, class Picker, int kStoredBytes>
class Permuter {
 public:
  static constexpr int64_t kReadBytes = kLoads * kLineBytes;

  HWY_INLINE Permuter(const Permutation& table, int64_t bytes)
      : pick_(hn::LoadU(Wide(), table.sources.data())),
        reads_(hn::FirstN(Wide(), table.span_bytes - (kLoads - 1) * kLineBytes)),
        writes_(hn::FirstN(Stored(), bytes)) {}

  HWY_INLINE void operator()(const std::byte* lowest, std::byte* to) const {
    hn::Vec<Wide> vectors[kLoads];
    HWY_UNROLL(3)
    for (int i = 0; i < kLoads - 1; ++i) vectors[i] = load(Wide(), lowest + i * kLineBytes);
    vectors[kLoads - 1] = hn::MaskedLoad(reads_, Wide(), as<uint8_t>(lowest + (kLoads - 1) * kLineBytes));
    hn::BlendedStore(hn::ResizeBitCast(Stored(), pick_(vectors)), writes_, Stored(), reinterpret_cast<uint8_t*>(to));
  }

 private:
  using Stored = hn::CappedTag<uint8_t, kStoredBytes>;

  Picker pick_;
  hn::Mask<Wide> reads_;
  hn::Mask<Stored> writes_;
};

// For the piece of a row that a thread or a round of staging is left with.
HWY_NOINLINE void permute_bytewise(const Job& job, const std::byte* src, std::byte* dst, Axis rows, int64_t units) {
  const Permutation& table = job.permutation;
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    for (int64_t at = 0; at < units * job.unit_bytes; ++at) to[at] = from[table.lead_bytes + table.sources[at]];
  });
}

// A row's last group overlaps the one before.
template <class Permute>
void permute_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Permutation& table = job.permutation;
  const auto [extent, src_stride, dst_stride] = row;
  if (extent < table.units) return permute_bytewise(job, src, dst, rows, extent);
  const Permute permute(table, table.units * dst_stride);
  const int64_t src_step = table.units * src_stride, dst_step = table.units * dst_stride;
  const int64_t src_last = extent * src_stride - src_step, dst_last = extent * dst_stride - dst_step;
  const bool skips_lines =
      Permute::kReadBytes > kLineBytes && std::abs(src_step) > Permute::kReadBytes + kLineBytes / 2;
  if (job.reach == Reach::kNear && !skips_lines) {
    return each(rows, src + table.lead_bytes, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
      int64_t src_at = 0, dst_at = 0;
      for (; dst_at + dst_step < dst_last; src_at += 2 * src_step, dst_at += 2 * dst_step) {
        permute(from + src_at, to + dst_at);
        permute(from + src_at + src_step, to + dst_at + dst_step);
      }
      if (dst_at < dst_last) permute(from + src_at, to + dst_at);
      permute(from + src_last, to + dst_last);
    });
  }
  // The processor's own fetching falls behind on data that is far, or on long groups with whole lines between them.
  const int64_t ahead_bytes =
      distance_ahead(rows, extent * dst_stride, src_step < 0 ? -kFarAheadBytes : kFarAheadBytes);
  each(rows, src + table.lead_bytes, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    for (int64_t src_at = 0, dst_at = 0; dst_at < dst_last; src_at += src_step, dst_at += dst_step) {
      HWY_UNROLL(4)
      for (int64_t at = 0; at < Permute::kReadBytes; at += kLineBytes) prefetch(from + src_at, ahead_bytes + at);
      prefetch(to + dst_at, kFarAheadBytes);
      permute(from + src_at, to + dst_at);
    }
    permute(from + src_last, to + dst_last);
  });
}

template <class Permute>
void permute_listed(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t runs = job.list.runs, run_bytes = job.run_bytes;
  const int64_t* offsets = job.list.offsets_bytes.data();
  const Permute permute(job.permutation, run_bytes);
  each(rows, src + job.permutation.lead_bytes, dst, [&, row](const std::byte* row_src, std::byte* row_dst) HWY_ATTR {
    each(row, row_src, row_dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
      HWY_UNROLL(4)
      for (int64_t i = 0; i < runs; ++i) permute(from + offsets[i], to + i * run_bytes);
    });
  });
}

template <int kLoads, class Picker>
Kernel kernel_of(Path path, int64_t group_bytes) {
  using Whole = Permuter<kLoads, Picker, 64>;
  using Half = Permuter<kLoads, Picker, 32>;
  if (path == Path::kPermuted) return group_bytes > 32 ? permute_rows<Whole> : permute_rows<Half>;
  return group_bytes > 32 ? permute_listed<Whole> : permute_listed<Half>;
}

template <int kLoads = Permutation::kMostLoads>
Kernel permuter_for(Path path, int loads, [[maybe_unused]] bool in_pairs, int64_t group_bytes) {
  if constexpr (kLoads > 1) {
    if (loads < kLoads) return permuter_for<kLoads - 1>(path, loads, in_pairs, group_bytes);
  }
  if constexpr (kPermutesBytes) {
    return kernel_of<kLoads, LanePicker<uint8_t, kLoads>>(path, group_bytes);
  } else {
    return in_pairs ? kernel_of<kLoads, PairPicker<kLoads>>(path, group_bytes)
                    : kernel_of<kLoads, HalfPairPicker<kLoads>>(path, group_bytes);
  }
}

}  // namespace

Kernel choose_permute(Path path, int loads, bool in_pairs, int64_t group_bytes) {
  return permuter_for(path, loads, in_pairs, group_bytes);
}
#else
Kernel choose_permute(Path /*path*/, int /*loads*/, bool /*in_pairs*/, int64_t /*group_bytes*/) { return nullptr; }
#endif

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
