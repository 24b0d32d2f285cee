// Short runs of bytes at any strides, copied or filled. A run is a fixed number of pieces, the last of which may
// overlap.
#include "impl/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/cpu/moves.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h must come first.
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

// kListedMoves lists where its runs come from, and the others where they go.
template <int kPiece, int kPieces, Path kPath>
void move_listed(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  constexpr bool kFill = is_fill(kPath), kGathers = kPath == Path::kListedMoves;
  const Mover<kPiece, kPieces, kFill> move(job, src);
  const int64_t runs = job.list.runs, run_bytes = kPieces == 1 ? kPiece : job.run_bytes;
  [[maybe_unused]] const int64_t spilling_runs = job.list.ends_highest ? runs - 1 : 0;
  const int64_t* offsets = job.list.offsets_bytes.data();
  each(rows, src, dst, [&, row](const std::byte* row_src, std::byte* row_dst) HWY_ATTR {
    each(row, row_src, row_dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
      int64_t i = 0;
      // One piece of twice the size does for two, where the next run overwrites its surplus.
      if constexpr (kGathers && kPieces == 2 && kPiece <= 16) {
        HWY_UNROLL(4)
        for (; i < spilling_runs; ++i) move_piece<2 * kPiece, false>(from + offsets[i], to + i * run_bytes);
      }
      HWY_UNROLL(4)
      for (; i < runs; ++i)
        move(from + (kGathers ? offsets[i] : kFill ? 0 : i * run_bytes), to + (kGathers ? i * run_bytes : offsets[i]));
    });
  });
}

template <int kPiece, int kPieces>
Kernel mover_for(Path path) {
  if (path == Path::kMoves) return move_strided<kPiece, kPieces, false>;
  if (path == Path::kListedMoves) return move_listed<kPiece, kPieces, Path::kListedMoves>;
  if (path == Path::kListedPlaces) return move_listed<kPiece, kPieces, Path::kListedPlaces>;
  return path == Path::kFillMoves ? move_strided<kPiece, kPieces, true>
                                  : move_listed<kPiece, kPieces, Path::kFillListedMoves>;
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
  static_assert(kLongestMove == 4 * 32);
  if (run_bytes > 64) return run_bytes > 96 ? mover_for<32, 4>(path) : mover_for<32, 3>(path);
  return mover_of_two_pieces_at_most<32>(path, run_bytes);
}

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slicecheck::impl::cpu {

HWY_EXPORT(choose_move);

Kernel move_kernel(Path path, int64_t run_bytes) { return HWY_DYNAMIC_DISPATCH(choose_move)(path, run_bytes); }

}  // namespace slicecheck::impl::cpu
#endif
