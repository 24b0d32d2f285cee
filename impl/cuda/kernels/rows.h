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

  // At an end of the source a vector would reach outside it, so such a piece is copied here, by bytes. (Gathering the
  // bytes into the piece's vectors instead makes the optimiser of nvcc 13.0 run for ever.)
  template <class Thread>
  static SLICECHECK_DEVICE void fetch(Thread& thread, Range source, Address src, Piece& piece) {
    piece.skew = src % sizeof(Vector);
    const Address low = src - piece.skew, high = low + sizeof(Vector);
    const bool needs_low = piece.skew + piece.from < 16, needs_high = piece.skew + piece.to > 16;
    const bool inside = holds_vector(source, needs_low ? low : high) && holds_vector(source, needs_high ? high : low);
    if (inside && needs_low) piece.low = thread.template load<Vector>(low);
    if (inside && needs_high) piece.high = thread.template load<Vector>(high);
    SLICECHECK_NO_UNROLL
    for (; !inside && piece.from < piece.to; ++piece.from)
      thread.store(piece.dst + piece.from, thread.template load<uint8_t>(src + piece.from));
  }

  // In words of 32 bits, which a device shifts across each other in one instruction.
  static SLICECHECK_DEVICE Vector joined(const Piece& piece) {
    const bool far = piece.skew >= 8, odd = piece.skew % 8 >= 4;
    const uint64_t halves[] = {far ? piece.low.high : piece.low.low, far ? piece.high.low : piece.low.high,
                               far ? piece.high.high : piece.high.low};
    const auto word = [&](int i) { return static_cast<uint32_t>(halves[i / 2] >> i % 2 * 32); };
    const auto pair = [](uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; };
    const auto shifted = [&](int i) {
      return static_cast<uint32_t>(pair(odd ? word(i + 1) : word(i), odd ? word(i + 2) : word(i + 1)) >>
                                   piece.skew % 4 * 8);
    };
    return {pair(shifted(0), shifted(1)), pair(shifted(2), shifted(3))};
  }

  // Returns whether a unit is aligned at `at` and fits.
  template <class Unit, class Thread>
  static SLICECHECK_DEVICE bool write_part(Thread& thread, const Piece& piece, Vector value, uint32_t at) {
    if (at % sizeof(Unit) != 0 || at + sizeof(Unit) > piece.to) return false;
    thread.store(piece.dst + at, part_of<Unit>(value, at));
    return true;
  }

  template <class Thread>
  static SLICECHECK_DEVICE void write(Thread& thread, const Piece& piece, Vector value) {
    if (piece.to - piece.from == sizeof(Vector)) return thread.store(piece.dst, value);
    SLICECHECK_NO_UNROLL
    for (uint32_t at = piece.from; at < piece.to;) {
      at += write_part<uint64_t>(thread, piece, value, at)   ? 8
            : write_part<uint32_t>(thread, piece, value, at) ? 4
            : write_part<uint16_t>(thread, piece, value, at) ? 2
                                                             : write_part<uint8_t>(thread, piece, value, at);
    }
  }
};

}  // namespace slicecheck::impl::cuda
