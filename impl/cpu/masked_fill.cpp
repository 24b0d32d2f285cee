// Fills of short runs with short gaps between them. A masked store takes a whole line's runs, and leaves its gaps
// alone.
#include "impl/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/cpu/masked_fill.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h must come first.
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {

// On the other targets, Highway's masked store of bytes rewrites the gaps.
#if HWY_TARGET <= HWY_AVX3
namespace {

HWY_INLINE void store_bytes(hn::Vec<Wide> vector, uint64_t bits, std::byte* to) {
  const auto mask = hn::LoadMaskBits(Wide(), reinterpret_cast<const uint8_t*>(&bits));
  hn::BlendedStore(vector, mask, Wide(), reinterpret_cast<uint8_t*>(to));
}

HWY_INLINE uint64_t lowest_bits(int64_t count) { return count < 64 ? (uint64_t{1} << count) - 1 : UINT64_MAX; }

// The first store starts on the row, and the others on lines. `phase` is how far past a run's start such a line does.
void fill_masked(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Wide d;
  const int64_t stride = row.dst_stride_bytes, span = (row.extent - 1) * stride + job.run_bytes;
  const int64_t advance = kLineBytes % stride;
  uint64_t runs = lowest_bits(job.run_bytes);
  for (int64_t shift = stride; shift < 64; shift *= 2) runs |= runs << shift;
  const auto pattern = hn::LoadDup128(d, as<uint8_t>(src));
  each(rows, src, dst, [&](const std::byte* /*from*/, std::byte* to) HWY_ATTR {
    store_bytes(pattern, runs & lowest_bits(span), to);
    int64_t at = 1 + bytes_to_boundary(to + 1, kLineBytes), phase = at % stride;
    const auto turned = hn::TableLookupBytes(pattern, hn::And(hn::Iota(d, at), hn::Set(d, 15)));
    const auto runs_in_line = [&]() HWY_ATTR { return runs >> phase | runs << (stride - phase); };
    for (; at + kLineBytes <= span; at += kLineBytes) {
      fetch_near(to + at);
      store_bytes(turned, runs_in_line(), to + at);
      phase += advance;
      if (phase >= stride) phase -= stride;
    }
    if (at < span) store_bytes(turned, runs_in_line() & lowest_bits(span - at), to + at);
  });
}

}  // namespace

Kernel choose_masked() { return fill_masked; }
#else
Kernel choose_masked() { return nullptr; }
#endif

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slicecheck::impl::cpu {

HWY_EXPORT(choose_masked);

Kernel masked_kernel() { return HWY_DYNAMIC_DISPATCH(choose_masked)(); }

}  // namespace slicecheck::impl::cpu
#endif
