// Any short pattern of bytes that repeats along a row, such as a swap, a drop or a mirror of channels.
#include "impl/cpu/kernels.h"
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {
namespace {

// The loads that make a group, and for each the output bytes that it supplies.
template <int kLoads>
class Gatherer {
 public:
  // A span below 16 bytes is loaded with what lies above it, or with what lies below. The group starts at the byte
  // `turn` of the vector, and wraps round.
  HWY_INLINE Gatherer(const Shuffle& shuffle, bool reads_above, int turn = 0) {
    const Narrow d;
    const auto turned = hn::And(hn::Iota(d, 16 - turn), hn::Set(d, 15));
    const auto sources = hn::TableLookupBytes(hn::LoadU(d, shuffle.sources.data()), turned);
    for (int i = 0; i < kLoads; ++i) {
      const int64_t start = i + 1 < kLoads || (kLoads == 1 && reads_above) ? 16 * i : shuffle.span_bytes - 16;
      offsets_[i] = shuffle.lead_bytes + start;
      const auto lane = hn::Sub(sources, hn::Set(d, static_cast<uint8_t>(start)));
      tables_[i] = hn::IfThenElse(hn::Lt(lane, hn::Set(d, 16)), lane, hn::Set(d, 0x80));
    }
  }

  template <int kLoad = 0>
  HWY_INLINE hn::Vec<Narrow> operator()(const std::byte* first) const {
    const auto part = hn::TableLookupBytesOr0(load(Narrow(), first + offsets_[kLoad]), tables_[kLoad]);
    if constexpr (kLoad + 1 < kLoads) return hn::Or(part, operator()<kLoad + 1>(first));
    return part;
  }

 private:
  std::array<int64_t, kLoads> offsets_;
  hn::Vec<Narrow> tables_[kLoads];  // std::array's constructor is not compiled for the target
};

void shuffle_bytewise(const Job& job, const std::byte* src, std::byte* dst, Axis rows, Axis row) {
  const Shuffle& shuffle = job.shuffle;
  each(rows, src, dst, [&](const std::byte* row_src, std::byte* row_dst) HWY_ATTR {
    each(row, row_src, row_dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
      for (int64_t at = 0; at < job.unit_bytes; ++at) to[at] = from[shuffle.lead_bytes + shuffle.sources[at]];
    });
  });
}

// A group is stored as a whole vector, whose spare bytes the next one overwrites. At the end of a row, the loads
// reach back in place of on, and the stores are exact.
template <int kLoads>
void shuffle_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Shuffle& shuffle = job.shuffle;
  const auto [extent, src_stride, dst_stride] = row;
  if (extent < 2 * shuffle.reach_units - shuffle.units) return shuffle_bytewise(job, src, dst, rows, row);
  const Gatherer<kLoads> reaching_on(shuffle, src_stride > 0), reaching_back(shuffle, src_stride < 0);
  const int64_t units = shuffle.units;
  const Axis groups{(extent - shuffle.reach_units) / units + 1, units * src_stride, units * dst_stride};
  each(rows, src, dst, [&](const std::byte* row_src, std::byte* row_dst) HWY_ATTR {
    each_by_fours(groups, row_src, row_dst,
                  [&](const std::byte* from, std::byte* to) HWY_ATTR { store(Narrow(), reaching_on(from), to); });
    for (int64_t done = groups.extent * units; done < extent; done += units) {
      const int64_t at = HWY_MIN(done, extent - units);
      Pattern group;
      store(Narrow(), reaching_back(row_src + at * src_stride), group.data());
      copy_short<false, 8>(group.data(), row_dst + at * dst_stride, groups.dst_stride_bytes);
    }
  });
}

// Four groups of 12 bytes, joined into three whole vectors.
class Packer {
 public:
  HWY_INLINE Packer(const Shuffle& shuffle, bool reads_above)
      : groups_{{{shuffle, reads_above, 0},
                 {shuffle, reads_above, 12},
                 {shuffle, reads_above, 8},
                 {shuffle, reads_above, 4}}} {}

  HWY_INLINE void operator()(const std::byte* from, int64_t group_stride, std::byte* to) const {
    const hn::Full128<uint32_t> d;
    const auto group = [&](int i) HWY_ATTR { return hn::BitCast(d, groups_[i](from + i * group_stride)); };
    const auto first = group(0), second = group(1), third = group(2), fourth = group(3);
    store(d, hn::ConcatUpperLower(d, hn::OddEven(second, first), first), to);
    store(d, hn::ConcatUpperLower(d, third, second), to + 16);
    store(d, hn::ConcatUpperLower(d, fourth, hn::OddEven(fourth, third)), to + 32);
  }

 private:
  std::array<Gatherer<1>, 4> groups_;
};

// Stores that overlap cost up to twice as much, and pixels of three channels would need them.
void pack_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Shuffle& shuffle = job.shuffle;
  const auto [extent, src_stride, dst_stride] = row;
  const int64_t block = 4 * shuffle.units, spare = shuffle.reach_units - shuffle.units;
  if (extent < block + spare) return shuffle_rows<1>(job, src, dst, rows, row);
  const Packer reaching_on(shuffle, src_stride > 0), reaching_back(shuffle, src_stride < 0);
  const int64_t group_stride = shuffle.units * src_stride;
  const Axis blocks{(extent - spare) / block, block * src_stride, block * dst_stride};
  each(rows, src, dst, [&](const std::byte* row_src, std::byte* row_dst) HWY_ATTR {
    each(blocks, row_src, row_dst,
         [&](const std::byte* from, std::byte* to) HWY_ATTR { reaching_on(from, group_stride, to); });
    for (int64_t done = blocks.extent * block; done < extent; done += block) {
      const int64_t at = HWY_MIN(done, extent - block);
      reaching_back(row_src + at * src_stride, group_stride, row_dst + at * dst_stride);
    }
  });
}

}  // namespace

Kernel choose_shuffle(Path path, int loads) {
  if (path == Path::kPacked) return pack_rows;
  constexpr std::array<Kernel, Shuffle::kMostLoads> kKernels{shuffle_rows<1>, shuffle_rows<2>, shuffle_rows<3>,
                                                             shuffle_rows<4>};
  return kKernels[loads - 1];
}

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
