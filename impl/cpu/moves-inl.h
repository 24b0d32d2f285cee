// Short runs of bytes at any strides, copied or filled. A run is a fixed number of pieces, the last of which may
// overlap.
#include <algorithm>
#include <cstdlib>

#include "impl/cpu/kernels.h"
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {
namespace {

template <int kPiece, bool kFill>
HWY_INLINE void move_piece(const std::byte* src, std::byte* dst) {
  if constexpr (kPiece <= 16) {
    std::memcpy(dst, src, kPiece);
  } else {
    const hn::CappedTag<uint8_t, kPiece> d;
    for (int64_t at = 0; at < kPiece; at += lanes(d))
      store(d, kFill ? hn::LoadDup128(d, as<uint8_t>(src)) : load(d, src + at), dst + at);
  }
}

// In a fill, each piece starts on an element, so all are the start of the pattern.
template <int kPiece, int kPieces, bool kFill>
struct Mover {
  HWY_INLINE Mover(const Job& job, const std::byte* src) : last(job.run_bytes - kPiece) {
    if constexpr (kFill) std::memcpy(pattern.data(), src, pattern.size());
  }

  HWY_INLINE void operator()(const std::byte* src, std::byte* dst) const {
    const auto move = [&](int64_t at)
                          HWY_ATTR { move_piece<kPiece, kFill>(kFill ? pattern.data() : src + at, dst + at); };
    move(0);
    if constexpr (kPieces > 2) move(kPiece);
    if constexpr (kPieces > 3) move(2 * kPiece);
    if constexpr (kPieces > 1) move(last);
  }

  int64_t last;
  Pattern pattern;  // a copy cannot alias the target, so its load leaves the loops
};

template <int kPiece, int kPieces, bool kFill>
void move_strided(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Mover<kPiece, kPieces, kFill> move(job, src);
  each(rows, src, dst,
       [&move, row](const std::byte* from, std::byte* to) HWY_ATTR { each_by_fours(row, from, to, move); });
}

// A vector of elements that lie `stride` apart.
template <int kWidth, int kBytes>
HWY_INLINE auto gather_vector(const std::byte* from, int64_t stride) {
  const hn::FixedTag<uint8_t, kBytes> d;
  if constexpr (kBytes == kWidth) {
    return load(d, from);
  } else if constexpr (kBytes > 16) {
    constexpr int kHalf = kBytes / 2;
    return hn::Combine(d, gather_vector<kWidth, kHalf>(from + kHalf / kWidth * stride, stride),
                       gather_vector<kWidth, kHalf>(from, stride));
  } else {
    const hn::Repartition<hwy::UnsignedFromSize<kWidth>, decltype(d)> elements;
    const auto element = [&](int i) HWY_ATTR {
      hwy::UnsignedFromSize<kWidth> value;
      std::memcpy(&value, from + i * stride, kWidth);
      return value;
    };
    auto vector = hn::InsertLane(hn::InsertLane(hn::Zero(elements), 0, element(0)), 1, element(1));
    if constexpr (kBytes > 2 * kWidth) vector = hn::InsertLane(hn::InsertLane(vector, 2, element(2)), 3, element(3));
    return hn::BitCast(d, vector);
  }
}

// The gather instruction is slower from L1 and from memory, but keeps more loads from L2 under way. Returns how many it
// has done, which is none if its 32-bit offsets cannot reach.
[[maybe_unused]] HWY_INLINE int64_t gather_words(const std::byte* from, std::byte* to, int64_t extent, int64_t stride) {
  const hn::Repartition<int32_t, Wide> d;
  if (std::abs(stride) > INT32_MAX / lanes(d)) return 0;
  const auto lead = static_cast<int32_t>(std::min<int64_t>((lanes(d) - 1) * stride, 0));  // no offset may be negative
  const auto offsets = hn::Sub(hn::Mul(hn::Iota(d, 0), hn::Set(d, static_cast<int32_t>(stride))), hn::Set(d, lead));
  int64_t at = 0;
  for (; at + lanes(d) <= extent; at += lanes(d))
    store(d, hn::GatherOffset(d, as<int32_t>(from + at * stride + lead), offsets), to + at * 4);
  return at;
}

// Stores wait in order behind loads that miss, so fewer stores let more of those loads start.
template <int kWidth>
void gather_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t extent = row.extent, stride = row.src_stride_bytes;
  [[maybe_unused]] const bool is_in_l2 = job.reach == Reach::kNear && rows.extent * extent > 1024;
  // Wide elements with short gaps do best in a short loop, whose few loads the processor's own fetching can follow.
  const bool is_close = kWidth >= 8 && std::abs(stride) < kLineBytes;
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    int64_t at = 0;
    if constexpr (kWidth == 4 && kPermutesBytes) {
      if (is_in_l2) at = gather_words(from, to, extent, stride);
    }
    const auto gather = [&](auto d) HWY_ATTR {
      constexpr int kBytes = HWY_MAX_LANES_D(decltype(d)), kCount = kBytes / kWidth;
      for (; at + kCount <= extent; at += kCount)
        store(d, gather_vector<kWidth, kBytes>(from + at * stride, stride), to + at * kWidth);
    };
    if constexpr (kWidth < 4) {
      gather(hn::FixedTag<uint8_t, 4 * kWidth>());
    } else {
      if (!is_close) gather(Wide());
      gather(Narrow());
    }
    for (; at < extent; ++at) std::memcpy(to + at * kWidth, from + at * stride, kWidth);
  });
}

// kListedMoves lists where its runs come from, and the others where they go.
template <int kPiece, int kPieces, Path kPath>
void move_listed(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  constexpr bool kFill = is_fill(kPath), kGathers = kPath == Path::kListedMoves;
  const Mover<kPiece, kPieces, kFill> move(job, src);
  const int64_t runs = job.list.runs, run_bytes = kPieces == 1 ? kPiece : job.run_bytes;
  const int64_t* offsets = job.list.offsets_bytes.data();
  each(rows, src, dst, [&, row](const std::byte* row_src, std::byte* row_dst) HWY_ATTR {
    each(row, row_src, row_dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
      HWY_UNROLL(4)
      for (int64_t i = 0; i < runs; ++i)
        move(from + (kGathers ? offsets[i] : kFill ? 0 : i * run_bytes), to + (kGathers ? i * run_bytes : offsets[i]));
    });
  });
}

template <int kPiece, int kPieces>
Kernel mover_for(Path path) {
  if constexpr (kPiece * kPieces <= kLongestListedMove) {
    if (path == Path::kListedMoves) return move_listed<kPiece, kPieces, Path::kListedMoves>;
    if (path == Path::kListedPlaces) return move_listed<kPiece, kPieces, Path::kListedPlaces>;
    if (path == Path::kFillListedMoves) return move_listed<kPiece, kPieces, Path::kFillListedMoves>;
  }
  if constexpr (kPieces == 1 && kPiece <= 16) {
    if (path == Path::kGathered) return gather_rows<kPiece>;
  }
  return path == Path::kMoves ? move_strided<kPiece, kPieces, false> : move_strided<kPiece, kPieces, true>;
}

template <int kPiece>
HWY_INLINE Kernel mover_of_two_pieces_at_most(Path path, int64_t run_bytes) {
  if constexpr (kPiece > 1) {
    if (run_bytes < kPiece) return mover_of_two_pieces_at_most<kPiece / 2>(path, run_bytes);
    if (run_bytes > kPiece) return mover_for<kPiece, 2>(path);
  }
  return mover_for<kPiece, 1>(path);
}

}  // namespace

Kernel choose_move(Path path, int64_t run_bytes) {
  static_assert(kLongestMove == 4 * 64);
  if (run_bytes > 128) return run_bytes > 192 ? mover_for<64, 4>(path) : mover_for<64, 3>(path);
  if (run_bytes > 64) return run_bytes > 96 ? mover_for<64, 2>(path) : mover_for<32, 3>(path);
  if (run_bytes == 64) return mover_for<64, 1>(path);
  return mover_of_two_pieces_at_most<32>(path, run_bytes);
}

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
