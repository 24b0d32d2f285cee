// Views whose rows run across the input's memory.
#include "impl/cpu/kernels.h"
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {
namespace {

// Calls body(src, dst, rows, row) on tiles that are small enough for the lines which they touch to stay in the cache. A
// side is `side` long, except that the last takes in what is left.
template <class Body>
HWY_INLINE void each_tile(const std::byte* src, std::byte* dst, Axis rows, Axis row, int64_t side, const Body& body) {
  const auto part = [side](Axis axis, int64_t at) {
    return Axis{axis.extent - at < 2 * side ? axis.extent - at : side, axis.src_stride_bytes, axis.dst_stride_bytes};
  };
  for (int64_t i = 0; i < rows.extent; i += part(rows, i).extent) {
    for (int64_t j = 0; j < row.extent; j += part(row, j).extent) {
      body(src + i * rows.src_stride_bytes + j * row.src_stride_bytes,
           dst + i * rows.dst_stride_bytes + j * row.dst_stride_bytes, part(rows, i), part(row, j));
    }
  }
}

template <int kWidth>
void copy_tiles(const Job& /*job*/, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  each_tile(src, dst, rows, row, 32, [](const std::byte* from, std::byte* to, Axis some_rows, Axis some_row) HWY_ATTR {
    each(some_rows, from, to, [&](const std::byte* row_src, std::byte* row_dst) HWY_ATTR {
      each_by_fours(some_row, row_src, row_dst,
                    [](const std::byte* a, std::byte* b) HWY_ATTR { std::memcpy(b, a, kWidth); });
    });
  });
}

// A square of 16 bytes a side. Interleaving its two halves log2(side) times transposes it.
template <int kWidth>
HWY_INLINE void transpose_square(const std::byte* src, int64_t src_stride, std::byte* dst, int64_t dst_stride) {
  constexpr int kSide = 16 / kWidth;
  const hn::Full128<hwy::UnsignedFromSize<kWidth>> d;
  hn::Vec<decltype(d)> lines[kSide], next[kSide];
  HWY_UNROLL(16)
  for (int i = 0; i < kSide; ++i) lines[i] = load(d, src + i * src_stride);
  HWY_UNROLL(4)
  for (int round = 1; round < kSide; round *= 2) {
    HWY_UNROLL(8)
    for (int i = 0; i < kSide / 2; ++i) {
      next[2 * i] = hn::InterleaveLower(d, lines[i], lines[i + kSide / 2]);
      next[2 * i + 1] = hn::InterleaveUpper(d, lines[i], lines[i + kSide / 2]);
    }
    HWY_UNROLL(16)
    for (int i = 0; i < kSide; ++i) lines[i] = next[i];
  }
  HWY_UNROLL(16)
  for (int i = 0; i < kSide; ++i) store(d, lines[i], dst + i * dst_stride);
}

// The last square of each side overlaps the one before.
template <int kWidth>
void transpose_tiles(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  constexpr int64_t kSide = 16 / kWidth;
  if (rows.extent < kSide || row.extent < kSide) return copy_tiles<kWidth>(job, src, dst, rows, row);
  each_tile(src, dst, rows, row, 64 / kWidth,
            [](const std::byte* from, std::byte* to, Axis some_rows, Axis some_row) HWY_ATTR {
              const int64_t src_stride = some_row.src_stride_bytes, dst_stride = some_rows.dst_stride_bytes;
              for (int64_t i = 0; i < some_rows.extent; i += kSide) {
                const int64_t top = HWY_MIN(i, some_rows.extent - kSide);
                for (int64_t j = 0; j < some_row.extent; j += kSide) {
                  const int64_t left = HWY_MIN(j, some_row.extent - kSide);
                  transpose_square<kWidth>(from + top * kWidth + left * src_stride, src_stride,
                                           to + top * dst_stride + left * kWidth, dst_stride);
                }
              }
            });
}

template <int kWidth, int kPlanes>
void interleave_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  using Lane = hwy::UnsignedFromSize<kWidth>;
  const hn::Repartition<Lane, Wide> d;
  const Axis planes = job.loops[job.depth];
  const int64_t extent = row.extent, gap = planes.src_stride_bytes;
  each(rows, src, dst, [&](const std::byte* row_src, std::byte* row_dst) HWY_ATTR {
    if (extent < lanes(d)) return copy_elements<kWidth>(row_src, row_dst, row, planes);
    for (int64_t i = 0; i < extent; i += lanes(d)) {
      const int64_t at = HWY_MIN(i, extent - lanes(d));
      const auto plane = [&](int number) HWY_ATTR { return load(d, row_src + number * gap + at * kWidth); };
      auto* to = reinterpret_cast<Lane*>(row_dst + at * kPlanes * kWidth);
      if constexpr (kPlanes == 2) hn::StoreInterleaved2(plane(0), plane(1), d, to);
      if constexpr (kPlanes == 3) hn::StoreInterleaved3(plane(0), plane(1), plane(2), d, to);
      if constexpr (kPlanes == 4) hn::StoreInterleaved4(plane(0), plane(1), plane(2), plane(3), d, to);
    }
  });
}

}  // namespace

Kernel choose_across(Path path, int width_bytes, int64_t planes) {
  return with_width(width_bytes, [&](auto width) -> Kernel {
    constexpr int kWidth = width;
    if constexpr (kWidth < 16) {
      if (path == Path::kTransposed) return transpose_tiles<kWidth>;
      if (path == Path::kInterleaved)
        return planes == 2   ? interleave_rows<kWidth, 2>
               : planes == 3 ? interleave_rows<kWidth, 3>
                             : interleave_rows<kWidth, 4>;
    }
    return copy_tiles<kWidth>;
  });
}

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
