// Shuffled groups of 12 bytes, such as four pixels of three channels, joined into whole vectors. Stores that overlap,
// which they would otherwise need, cost up to twice as much.
#include "impl/cpu/kernels.h"
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {
namespace {

// A block is the groups that make three vectors: four for each 16 bytes of a vector.
class Packer {
 public:
  using Bytes = hn::CappedTag<uint8_t, 32>;
  static constexpr int64_t kVectorBytes = HWY_MAX_LANES_D(Bytes), kBlockBytes = 3 * kVectorBytes,
                           kGroups = kBlockBytes / 12;

  // A group is loaded with what lies above it, or with what lies below. Each of four starts where the one before ends,
  // and wraps round its 16 bytes.
  HWY_INLINE Packer(const Shuffle& shuffle, bool reads_above)
      : offset_(shuffle.lead_bytes + (reads_above ? 0 : shuffle.span_bytes - 16)) {
    const Bytes d;
    const auto sources = hn::Add(hn::LoadDup128(d, shuffle.sources.data()),
                                 hn::Set(d, static_cast<uint8_t>(shuffle.lead_bytes - offset_)));
    HWY_UNROLL(4)
    for (int i = 0; i < 4; ++i) tables_[i] = hn::TableLookupBytes(sources, hn::And(hn::Iota(d, 4 * i), hn::Set(d, 15)));
  }

  // Makes `blocks` blocks, and fetches the input that lies `ahead_bytes` on from each if kFetches.
  template <bool kFetches, bool kStreams = false>
  HWY_INLINE void put(const std::byte* from, int64_t group_stride, std::byte* to, int64_t blocks,
                      int64_t ahead_bytes) const {
    const Bytes d;
    for (const std::byte* end = to + blocks * kBlockBytes; to != end; to += kBlockBytes) {
      if constexpr (kFetches) prefetch(from, ahead_bytes);
      if constexpr (kFetches && kGroups > 4) prefetch(from + 4 * group_stride, ahead_bytes);
      const auto group = [&](int i) HWY_ATTR {
        return hn::TableLookupBytes(load_groups(d, from + offset_ + i * group_stride, 4 * group_stride), tables_[i]);
      };
      const auto first = group(0), second = group(1), third = group(2), fourth = group(3);
      const auto low = odd_even<uint64_t>(odd_even<uint32_t>(second, first), first),
                 middle = odd_even<uint64_t>(third, second),
                 high = odd_even<uint64_t>(fourth, odd_even<uint32_t>(fourth, third));
      const auto put_vector = [&](hn::Vec<Bytes> vector, std::byte* at)
                                  HWY_ATTR { kStreams ? stream(vector, at) : store(d, vector, at); };
      put_vector(kGroups == 4 ? low : hn::ConcatLowerLower(d, middle, low), to);
      put_vector(kGroups == 4 ? middle : hn::ConcatUpperLower(d, low, high), to + kVectorBytes);
      put_vector(kGroups == 4 ? high : hn::ConcatUpperUpper(d, high, middle), to + 2 * kVectorBytes);
      from += kGroups * group_stride;
    }
  }

 private:
  template <class D>
  static HWY_INLINE hn::Vec<D> load_groups(D d, const std::byte* from, int64_t apart_bytes) {
    if constexpr (HWY_MAX_LANES_D(D) == 16) {
      return load(d, from);
    } else {
      return hn::Combine(d, load(Narrow(), from + apart_bytes), load(Narrow(), from));
    }
  }

  template <class Lane>
  static HWY_INLINE hn::Vec<Bytes> odd_even(hn::Vec<Bytes> odd, hn::Vec<Bytes> even) {
    const hn::Repartition<Lane, Bytes> d;
    return hn::BitCast(Bytes(), hn::OddEven(hn::BitCast(d, odd), hn::BitCast(d, even)));
  }

  int64_t offset_;
  hn::Vec<Bytes> tables_[4];  // std::array's constructor is not compiled for the target
};

// kGroupStride is from one group's input to the next, or 0 for any. At the end of a row, the loads reach back in place
// of on. The processor does not foresee rows that go up through memory while each runs down, so those are fetched.
template <int kGroupStride>
void pack_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  constexpr bool kFetches = kGroupStride < 0;
  const Shuffle& shuffle = job.shuffle;
  const auto [extent, src_stride, dst_stride] = row;
  const int64_t block = Packer::kGroups * shuffle.units, spare = shuffle.reach_units - shuffle.units;
  if (extent < block + spare) return shuffle_kernel(1)(job, src, dst, rows, row);
  const Packer reaching_on(shuffle, src_stride > 0), reaching_back(shuffle, src_stride < 0);
  const int64_t group_stride = kGroupStride != 0 ? kGroupStride : shuffle.units * src_stride;
  const int64_t ahead_bytes = distance_ahead(rows, extent * dst_stride, -kNearBytes);
  // The last block ends with the row, and overlaps those before. Up to two reach back.
  const int64_t blocks = (extent - 1) / block, last = extent - block;
  const int64_t early = HWY_MIN(blocks, (extent - spare) / block), late = early * block;
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    reaching_on.put<kFetches>(from, group_stride, to, early, ahead_bytes);
    if (early < blocks) reaching_back.put<false>(from + late * src_stride, group_stride, to + late * dst_stride, 1, 0);
    reaching_back.put<kFetches>(from + last * src_stride, group_stride, to + last * dst_stride, 1, ahead_bytes);
  });
}

// A row's middle is streamed, three lines at a time, from the first unit that starts a line. Its two ends are rows of
// their own.
template <int kGroupStride>
void stream_packed_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Shuffle& shuffle = job.shuffle;
  const auto [extent, src_stride, dst_stride] = row;
  const Packer packer(shuffle, src_stride > 0);
  const int64_t group_stride = kGroupStride != 0 ? kGroupStride : shuffle.units * src_stride;
  const int64_t round = 16 * shuffle.units;
  const int64_t along_bytes = src_stride > 0 ? kFarAheadBytes : -kFarAheadBytes;
  const int64_t ahead_bytes = src_stride < 0 && rows.extent > 1 ? rows.src_stride_bytes : along_bytes;
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    const auto through_caches = [&](int64_t begin, int64_t end) HWY_ATTR {
      pack_rows<kGroupStride>(job, from + begin * src_stride, to + begin * dst_stride, {1, 0, 0},
                              {end - begin, src_stride, dst_stride});
    };
    int64_t head = 0;
    while (head < round && head * dst_stride % kLineBytes != bytes_to_boundary(to, kLineBytes)) ++head;
    const int64_t rounds = (extent - head - shuffle.reach_units) / round;
    if (head == round || rounds <= 0) return through_caches(0, extent);
    if (head > 0) through_caches(0, head);
    packer.put<true, true>(from + head * src_stride, group_stride, to + head * dst_stride,
                           rounds * 16 / Packer::kGroups, ahead_bytes);
    through_caches(head + rounds * round, extent);
  });
}

template <int kGroupStride>
void pack_by_reach(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  if (job.reach == Reach::kStreamed) return stream_packed_rows<kGroupStride>(job, src, dst, rows, row);
  pack_rows<kGroupStride>(job, src, dst, rows, row);
}

}  // namespace

// A swap of three channels, a mirror, and three of four are the common ones. A constant stride frees their registers.
Kernel choose_pack(int64_t group_stride_bytes) {
  if (group_stride_bytes == 12) return pack_by_reach<12>;
  if (group_stride_bytes == -12) return pack_by_reach<-12>;
  return group_stride_bytes == 16 ? pack_by_reach<16> : pack_by_reach<0>;
}

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
