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
  // A span below 16 bytes is loaded with what lies above it, or with what lies below.
  HWY_INLINE Gatherer(const Shuffle& shuffle, bool reads_above) {
    const Narrow d;
    const auto sources = hn::LoadU(d, shuffle.sources.data());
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

}  // namespace

Kernel choose_shuffle(int loads) {
  constexpr std::array<Kernel, Shuffle::kMostLoads> kKernels{shuffle_rows<1>, shuffle_rows<2>, shuffle_rows<3>,
                                                             shuffle_rows<4>};
  return kKernels[loads - 1];
}

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
