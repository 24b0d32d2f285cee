// Contiguous rows at any alignment. A thread makes an aligned vector of the destination from two of the source.
#pragma once

#include "impl/cuda/kernels/access.h"

namespace slicecheck::impl::cuda {

inline constexpr int kRowBatch = 2;

template <class Index, bool kFill>
struct Rows {
  using Arguments = RowArguments<Index>;
  static constexpr bool kStaged = false;

  template <class Thread>
  static SLICECHECK_DEVICE void run(Thread& thread, const Arguments& arguments) {
    if (arguments.items.batched) return move<kRowBatch>(thread, arguments);
    move<1>(thread, arguments);
  }

 private:
  // Bytes [from, to) of the vector at `dst` are the row's. They come from `skew` bytes further on in `low` and `high`.
  struct Piece {
    Address dst;
    uint32_t from, to, skew;
    Vector low, high;
  };

  template <int kItems, class Thread>
  static SLICECHECK_DEVICE void move(Thread& thread, const Arguments& arguments) {
    const Items<Index>& items = arguments.items;
    if (item_number<kItems, Index>(thread, 0) >= items.count) return;
    Index rows[kItems], columns[kItems], src[kItems], dst[kItems];
    SLICECHECK_UNROLL
    for (int i = 0; i < kItems; ++i) {
      const Index number = item_number<kItems, Index>(thread, i);
      rows[i] = arguments.per_row.divide(number);
      columns[i] = number - rows[i] * arguments.row_vectors;
    }
    locate(arguments.walk, rows, src, dst);

    Piece pieces[kItems] = {};
    SLICECHECK_UNROLL
    for (int i = 0; i < kItems; ++i) {
      Piece& piece = pieces[i];
      const uint32_t lead = (items.dst + dst[i]) % sizeof(Vector);
      const uint64_t along = columns[i] * sizeof(Vector) - lead;  // wraps in a row's first vector
      const auto left = static_cast<int64_t>(arguments.row_bytes - along);
      if (item_number<kItems, Index>(thread, i) >= items.count || left <= 0) continue;
      piece.dst = items.dst + dst[i] + along;
      piece.from = columns[i] == 0 ? lead : 0;
      piece.to = left < 16 ? left : 16;
      if constexpr (!kFill) fetch(thread, items.source, items.source.begin + src[i] + along, piece);
    }
    SLICECHECK_UNROLL
    for (int i = 0; i < kItems; ++i) write(thread, pieces[i], kFill ? items.pattern : joined(pieces[i]));
  }

  template <class Thread>
  static SLICECHECK_DEVICE Vector load(Thread& thread, Range source, Address address) {
    if (holds_vector(source, address)) return thread.template load<Vector>(address);
    return load_edge<uint8_t>(thread, source, address);
  }

  template <class Thread>
  static SLICECHECK_DEVICE void fetch(Thread& thread, Range source, Address src, Piece& piece) {
    piece.skew = src % sizeof(Vector);
    if (piece.skew + piece.from < 16) piece.low = load(thread, source, src - piece.skew);
    if (piece.skew + piece.to > 16) piece.high = load(thread, source, src - piece.skew + 16);
  }

  static SLICECHECK_DEVICE Vector joined(const Piece& piece) {
    const bool far = piece.skew >= 8;
    const uint64_t first = far ? piece.low.high : piece.low.low, second = far ? piece.high.low : piece.low.high,
                   third = far ? piece.high.high : piece.high.low;
    const uint32_t bits = piece.skew % 8 * 8;
    // Two shifts to the left, because one of 64 bits is undefined.
    return {first >> bits | second << 1 << (63 - bits), second >> bits | third << 1 << (63 - bits)};
  }

  template <class Unit, class Thread>
  static SLICECHECK_DEVICE void write_part(Thread& thread, const Piece& piece, Vector value, bool rising,
                                           uint32_t& at) {
    constexpr uint32_t kBytes = sizeof(Unit);
    if ((rising && (at & kBytes) == 0) || at + kBytes > piece.to) return;
    thread.store(piece.dst + at, part_of<Unit>(value, at));
    at += kBytes;
  }

  // At a row's end, stores grow until they are aligned, and then shrink until they fit.
  template <class Thread>
  static SLICECHECK_DEVICE void write(Thread& thread, const Piece& piece, Vector value) {
    if (piece.to - piece.from == sizeof(Vector)) return thread.store(piece.dst, value);
    uint32_t at = piece.from;
    write_part<uint8_t>(thread, piece, value, true, at);
    write_part<uint16_t>(thread, piece, value, true, at);
    write_part<uint32_t>(thread, piece, value, true, at);
    write_part<uint64_t>(thread, piece, value, false, at);
    write_part<uint32_t>(thread, piece, value, false, at);
    write_part<uint16_t>(thread, piece, value, false, at);
    write_part<uint8_t>(thread, piece, value, false, at);
  }
};

}  // namespace slicecheck::impl::cuda
