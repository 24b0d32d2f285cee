// Short runs of bytes at any strides, copied or filled. A run is a fixed number of pieces, the last of which may
// overlap.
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

  // Several pieces hide the cost of a plain loop.
  HWY_INLINE void along(Axis row, const std::byte* src, std::byte* dst) const {
    kPieces == 1 ? each_by_fours(row, src, dst, *this) : each(row, src, dst, *this);
  }

  int64_t last;
  Pattern pattern;  // a copy cannot alias the target, so its load leaves the loops
};

template <int kPiece, int kPieces, bool kFill>
void move_strided(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Mover<kPiece, kPieces, kFill> move(job, src);
  each(rows, src, dst, [&move, row](const std::byte* from, std::byte* to) HWY_ATTR { move.along(row, from, to); });
}

// A copy of one loop, which is over before one with two has saved its registers.
template <int kPiece, int kPieces>
void move_row(const Job& job, const std::byte* src, std::byte* dst, const Axis& /*rows*/, const Axis& row) {
  Mover<kPiece, kPieces, false>(job, src).along(row, src, dst);
}

// It fetches its input, or a fill's target, two rounds ahead.
template <int kPiece, int kPieces, bool kFill>
void move_scrambled(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const Mover<kPiece, kPieces, kFill> move(job, src);
  const auto [extent, src_stride, dst_stride] = row;
  const auto ahead_bytes = static_cast<int64_t>(32 * static_cast<uint64_t>(kFill ? dst_stride : src_stride));
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    const auto move_one = [&](int64_t at) HWY_ATTR {
      HWY_UNROLL(4)
      for (int line = 0; line < kPiece * kPieces; line += kLineBytes)
        prefetch(kFill ? to + at * dst_stride : from + at * src_stride, ahead_bytes + line);
      move(from + at * src_stride, to + at * dst_stride);
    };
    for (int64_t at = each_scrambled<4>(extent, move_one); at < extent; ++at) move_one(at);
  });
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

// Stores wait in order behind loads that miss, so fewer stores let more of those loads start.
template <int kWidth>
void gather_rows(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t extent = row.extent, stride = row.src_stride_bytes;
  const bool scrambles = kLineVectors && job.scrambles;
  // Wide elements with short gaps do best in a short loop, whose few loads the processor's own fetching can follow.
  const bool is_close = kWidth >= 8 && std::abs(stride) < kLineBytes;
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    int64_t at = 0;
    const auto gather = [&](auto d) HWY_ATTR {
      constexpr int kBytes = HWY_MAX_LANES_D(decltype(d)), kCount = kBytes / kWidth;
      const int64_t rounded = scrambles && at == 0 ? in_whole_rounds<kCount>(extent) : 0;
      for (; at + kCount <= extent; at += kCount) {
        const int64_t first = at < rounded ? scrambled<kCount>(at) : at;
        store(d, gather_vector<kWidth, kBytes>(from + first * stride, stride), to + first * kWidth);
      }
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
    each_by_pointers(row, row_src, row_dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
      HWY_UNROLL(4)
      for (int64_t i = 0; i < runs; ++i)
        move(from + (kGathers ? offsets[i] : kFill ? 0 : i * run_bytes), to + (kGathers ? i * run_bytes : offsets[i]));
    });
  });
}

template <int kPiece, int kPieces>
Kernel mover_for(Path path, int depth) {
  if (path == Path::kMoves) return depth == 1 ? move_row<kPiece, kPieces> : move_strided<kPiece, kPieces, false>;
  if constexpr (kPiece * kPieces <= kLongestListedMove) {
    if (path == Path::kListedMoves) return move_listed<kPiece, kPieces, Path::kListedMoves>;
    if (path == Path::kListedPlaces) return move_listed<kPiece, kPieces, Path::kListedPlaces>;
    if (path == Path::kFillListedMoves) return move_listed<kPiece, kPieces, Path::kFillListedMoves>;
  }
  if constexpr (kPieces == 1 && kPiece <= 16) {
    if (path == Path::kGathered) return gather_rows<kPiece>;
  }
  if constexpr (kLineVectors) {
    if (path == Path::kScrambled) return move_scrambled<kPiece, kPieces, false>;
    if (path == Path::kFillScrambled) return move_scrambled<kPiece, kPieces, true>;
  }
  return move_strided<kPiece, kPieces, true>;
}

template <int kPiece>
HWY_INLINE Kernel mover_of_two_pieces_at_most(Path path, int64_t run_bytes, int depth) {
  if constexpr (kPiece > 1) {
    if (run_bytes < kPiece) return mover_of_two_pieces_at_most<kPiece / 2>(path, run_bytes, depth);
    if (run_bytes > kPiece) return mover_for<kPiece, 2>(path, depth);
  }
  return mover_for<kPiece, 1>(path, depth);
}

}  // namespace

Kernel choose_move(Path path, int64_t run_bytes, int depth) {
  static_assert(kLongestMove == 4 * 64);
  if (run_bytes > 128) return run_bytes > 192 ? mover_for<64, 4>(path, depth) : mover_for<64, 3>(path, depth);
  if (run_bytes > 64) return run_bytes > 96 ? mover_for<64, 2>(path, depth) : mover_for<32, 3>(path, depth);
  if (run_bytes == 64) return mover_for<64, 1>(path, depth);
  return mover_of_two_pieces_at_most<32>(path, run_bytes, depth);
}

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
