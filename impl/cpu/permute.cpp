// Any pattern of up to 64 bytes that repeats in a packed output, each put together from up to four whole vectors.
#include "impl/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/cpu/permute.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h must come first.
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {

#if HWY_TARGET <= HWY_AVX3
namespace {

using PermutedLane = std::conditional_t<kPermutesBytes, uint8_t, uint16_t>;
using Permuted = hn::Repartition<PermutedLane, Wide>;

// Masks keep it to the group's own span on both sides. With kHalf, a group has at most 32 bytes.
template <int kLoads, bool kHalf>
class Permuter {
 public:
  HWY_INLINE Permuter(const Permutation& table, int64_t bytes)
      : reads_(first_bytes(Wide(), table.span_bytes - (kLoads - 1) * kLineBytes)),
        writes_(first_bytes(Stored(), bytes)) {
    const Permuted d;
    const auto count = static_cast<PermutedLane>(lanes(d));
    const auto low_bytes = hn::And(hn::BitCast(d, hn::LoadU(Wide(), table.sources.data())), hn::Set(d, 0xff));
    const auto sources = hn::ShiftRight<sizeof(PermutedLane) / 2>(low_bytes);
    in_one_ = hn::And(sources, hn::Set(d, count - 1));
    in_two_ = hn::And(sources, hn::Set(d, 2 * count - 1));
    is_early_ = hn::Eq(sources, in_two_);
  }

  HWY_INLINE void operator()(const std::byte* lowest, std::byte* to) const {
    auto group = from_pair<0>(lowest);
    if constexpr (kLoads > 2) group = hn::IfThenElse(is_early_, group, from_pair<2>(lowest));
    hn::BlendedStore(hn::ResizeBitCast(Stored(), group), writes_, Stored(), reinterpret_cast<uint8_t*>(to));
  }

 private:
  using Stored = hn::CappedTag<uint8_t, kHalf ? 32 : 64>;

  template <class D>
  static HWY_INLINE hn::Mask<D> first_bytes(D d, int64_t count) {
    return hn::FirstN(d, static_cast<size_t>(count));
  }

  template <int kLoad>
  HWY_INLINE hn::Vec<Permuted> vector(const std::byte* lowest) const {
    const std::byte* from = lowest + kLoad * kLineBytes;
    if constexpr (kLoad + 1 < kLoads) return load(Permuted(), from);
    return hn::BitCast(Permuted(), hn::MaskedLoad(reads_, Wide(), as<uint8_t>(from)));
  }

  template <int kFirst>
  HWY_INLINE hn::Vec<Permuted> from_pair(const std::byte* lowest) const {
    const Permuted d;
    if constexpr (kFirst + 1 == kLoads)
      return hn::TableLookupLanes(vector<kFirst>(lowest), hn::IndicesFromVec(d, in_one_));
    return hn::TwoTablesLookupLanes(d, vector<kFirst>(lowest), vector<kFirst + 1>(lowest),
                                    hn::IndicesFromVec(d, in_two_));
  }

  hn::Vec<Permuted> in_one_, in_two_;
  hn::Mask<Permuted> is_early_;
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
template <int kLoads, bool kHalf>
void permute_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Permutation& table = job.permutation;
  const auto [extent, src_stride, dst_stride] = row;
  if (extent < table.units) return permute_bytewise(job, src, dst, rows, extent);
  const Permuter<kLoads, kHalf> permute(table, table.units * dst_stride);
  const int64_t src_step = table.units * src_stride, dst_step = table.units * dst_stride;
  const int64_t src_last = extent * src_stride - src_step, dst_last = extent * dst_stride - dst_step;
  each(rows, src + table.lead_bytes, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    int64_t src_at = 0, dst_at = 0;
    for (; dst_at + dst_step < dst_last; src_at += 2 * src_step, dst_at += 2 * dst_step) {
      permute(from + src_at, to + dst_at);
      permute(from + src_at + src_step, to + dst_at + dst_step);
    }
    if (dst_at < dst_last) permute(from + src_at, to + dst_at);
    permute(from + src_last, to + dst_last);
  });
}

template <int kLoads, bool kHalf>
void permute_listed(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t runs = job.list.runs, run_bytes = job.run_bytes;
  const int64_t* offsets = job.list.offsets_bytes.data();
  const Permuter<kLoads, kHalf> permute(job.permutation, run_bytes);
  each(rows, src + job.permutation.lead_bytes, dst, [&, row](const std::byte* row_src, std::byte* row_dst) HWY_ATTR {
    each(row, row_src, row_dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
      HWY_UNROLL(4)
      for (int64_t i = 0; i < runs; ++i) permute(from + offsets[i], to + i * run_bytes);
    });
  });
}

template <int kLoads = Permutation::kMostLoads>
Kernel permuter_for(Path path, int loads, bool half) {
  if constexpr (kLoads > 1) {
    if (loads < kLoads) return permuter_for<kLoads - 1>(path, loads, half);
  }
  if (path == Path::kPermuted) return half ? permute_rows<kLoads, true> : permute_rows<kLoads, false>;
  return half ? permute_listed<kLoads, true> : permute_listed<kLoads, false>;
}

}  // namespace

Kernel choose_permute(Path path, int loads, int64_t bytes) { return permuter_for(path, loads, bytes <= 32); }
int permuted_lane_bytes() { return sizeof(PermutedLane); }
#else
Kernel choose_permute(Path /*path*/, int /*loads*/, int64_t /*bytes*/) { return nullptr; }
int permuted_lane_bytes() { return 0; }
#endif

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slicecheck::impl::cpu {

HWY_EXPORT(choose_permute);
HWY_EXPORT(permuted_lane_bytes);

Kernel permute_kernel(Path path, int loads, int64_t group_bytes) {
  return dispatched(HWY_DISPATCH_TABLE(choose_permute))(path, loads, group_bytes);
}
int narrowest_permuted_bytes() { return dispatched(HWY_DISPATCH_TABLE(permuted_lane_bytes))(); }

}  // namespace slicecheck::impl::cpu
#endif
