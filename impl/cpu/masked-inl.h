// Short runs with short gaps between them, filled or copied to. A masked store takes a whole vector's runs, and leaves
// its gaps alone.
#include "impl/cpu/kernels.h"
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {

// On the other targets, Highway's masked store of bytes rewrites the gaps.
#if HWY_TARGET <= HWY_AVX3
namespace {

// What is fetched is this far along a long row, or else the same place in a row as far on.
constexpr int64_t kAheadBytes = 4096;

HWY_INLINE void store_bytes(hn::Vec<Wide> vector, uint64_t bits, std::byte* to) {
  const auto mask = hn::LoadMaskBits(Wide(), reinterpret_cast<const uint8_t*>(&bits));
  hn::BlendedStore(vector, mask, Wide(), reinterpret_cast<uint8_t*>(to));
}

HWY_INLINE uint64_t lowest_bits(int64_t count) { return count < 64 ? (uint64_t{1} << count) - 1 : UINT64_MAX; }

// Where the runs repeat within three lines, a long row's stores are on lines, and `phase` is how far past a run's start
// one does. Other stores start on runs. Either way the masks stay in registers.
void fill_masked(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Wide d;
  constexpr int64_t kRoundBytes = 3 * kLineBytes;
  const int64_t stride = row.dst_stride_bytes, span = (row.extent - 1) * stride + job.run_bytes;
  const int64_t step = kLineBytes / stride * stride;
  const bool aligns = span >= 4 * kRoundBytes && kRoundBytes % stride == 0;
  const bool fetches = job.reach != Reach::kNear;
  uint64_t runs = lowest_bits(job.run_bytes);
  for (int64_t shift = stride; shift < 64; shift *= 2) runs |= runs << shift;
  const auto pattern = hn::LoadDup128(d, as<uint8_t>(src));
  each(rows, src, dst, [&](const std::byte* /*from*/, std::byte* to) HWY_ATTR {
    int64_t at = 0;
    if (aligns) {
      store_bytes(pattern, runs, to);
      at = bytes_to_boundary(to, kLineBytes);
      const auto turned = hn::TableLookupBytes(pattern, hn::And(hn::Iota(d, at), hn::Set(d, 15)));
      const auto runs_in_line = [&](int64_t line) HWY_ATTR {
        const int64_t phase = (at + line * kLineBytes) % stride;
        return runs >> phase | runs << (stride - phase);
      };
      const uint64_t first = runs_in_line(0), second = runs_in_line(1), third = runs_in_line(2);
      for (; at + kRoundBytes <= span; at += kRoundBytes) {
        if (fetches) {
          HWY_UNROLL(3)
          for (int line = 0; line < 3; ++line) prefetch(to + at, kAheadBytes + line * kLineBytes);
        }
        store_bytes(turned, first, to + at);
        store_bytes(turned, second, to + at + kLineBytes);
        store_bytes(turned, third, to + at + 2 * kLineBytes);
      }
      at -= at % stride;
    }
    for (; at + kLineBytes <= span; at += step) {
      if (fetches) prefetch(to + at, kAheadBytes);
      store_bytes(pattern, runs, to + at);
    }
    if (at < span) store_bytes(pattern, runs & lowest_bits(span - at), to + at);
  });
}

// The vector may start outside the tensor, where its mask keeps it from being touched.
HWY_INLINE std::byte* displaced(const std::byte* address, int64_t bytes) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(address) +
                                      bytes);  // NOLINT(performance-no-int-to-ptr)
}

HWY_INLINE hn::Vec<Wide> load_bytes(uint64_t bits, const std::byte* from) {
  return hn::MaskedLoad(hn::LoadMaskBits(Wide(), reinterpret_cast<const uint8_t*>(&bits)), Wide(), as<uint8_t>(from));
}

// Where groups tile the destination's lines, a long row starts with a short group, and the others are stored on lines.
void scatter_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Wide d;
  const Scatter scatter = job.scatter;
  const auto [extent, src_stride, dst_stride] = row;
  const int64_t units = scatter.units, src_step = units * src_stride, dst_step = units * dst_stride;
  const auto reads_of = [&](int64_t count) HWY_ATTR {
    const int64_t unread_bytes = src_stride < 0 ? (count - units) * src_stride : 0;
    return lowest_bits((count - 1) * std::abs(src_stride) + scatter.src_span_bytes) << unread_bytes;
  };
  const auto sources = hn::LoadU(d, scatter.sources.data());
  const auto put_some = [&](int64_t count, const std::byte* from, std::byte* to) HWY_ATTR {
    const auto bytes = load_bytes(reads_of(count), displaced(from, scatter.lead_bytes));
    store_bytes(hn::TableLookupLanes(bytes, hn::IndicesFromVec(d, sources)),
                scatter.dst_bits & lowest_bits((count - 1) * dst_stride + scatter.dst_span_bytes), to);
  };
  const uint64_t reads = reads_of(units);
  const bool by_rows = rows.extent > 1 && extent * dst_stride < 2 * kAheadBytes;
  const int64_t steps_ahead = by_rows ? kAheadBytes / (extent * dst_stride) + 1 : kAheadBytes / kLineBytes;
  const int64_t src_ahead = steps_ahead * (by_rows ? rows.src_stride_bytes : src_step);
  const int64_t dst_ahead = steps_ahead * (by_rows ? rows.dst_stride_bytes : dst_step);
  const bool aligns = dst_step == kLineBytes && extent >= 8 * units;
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    int64_t done = 0, skew = 0;
    if (aligns &&
        (bytes_to_boundary(to, dst_stride) == 0 || bytes_to_boundary(to, dst_stride) >= scatter.dst_span_bytes)) {
      done = (bytes_to_boundary(to, kLineBytes) + dst_stride - 1) / dst_stride;
      skew = done * dst_stride - bytes_to_boundary(to, kLineBytes);
      if (done > 0) put_some(done, from, to);
    }
    const auto turn = hn::IndicesFromVec(d, hn::And(hn::Iota(d, kLineBytes - skew), hn::Set(d, kLineBytes - 1)));
    const auto table = hn::IndicesFromVec(d, hn::TableLookupLanes(sources, turn));
    const uint64_t writes = scatter.dst_bits << skew;
    int64_t src_at = done * src_stride + scatter.lead_bytes, dst_at = done * dst_stride - skew;
    for (; done + units <= extent; done += units, src_at += src_step, dst_at += dst_step) {
      prefetch(from, src_at + src_ahead);
      prefetch(to, dst_at + dst_ahead);
      store_bytes(hn::TableLookupLanes(load_bytes(reads, from + src_at), table), writes, displaced(to, dst_at));
    }
    if (done < extent) put_some(extent - done, from + done * src_stride, to + done * dst_stride);
  });
}

}  // namespace

Kernel choose_masked(Path path) { return path == Path::kScattered ? scatter_rows : fill_masked; }
#else
Kernel choose_masked(Path /*path*/) { return nullptr; }
#endif

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
