#include "harness/generate/dims.h"

#include <algorithm>
#include <numeric>

namespace slicecheck {
namespace {

using enum Dims::Use;

enum Style : uint8_t {
  kTiny,     // the rules
  kVector,   // one row of up to a few vectors, or as many short rows
  kBlock,    // several axes of tens of elements: packs, unrolled loops, fewer rows than cores
  kDeep,     // four to eight axes that do not merge
  kTile,     // an output of 4 KiB to 4 MiB
  kCount,    // rows or elements at a power of two, where counters wrap
  kFarApart  // a large input and a small output: long steps, pitches and offsets
};

// Per mille, and fixed: they must not follow the clock. Each row keeps the large styles to about half of the time.
using Shares = std::array<size_t, 7>;
constexpr Shares kForFastCalls{824, 150, 12, 4, 5, 4, 1}, kForSlowCalls{530, 240, 70, 35, 55, 55, 15};

class DimsDrawer {
 public:
  DimsDrawer(Rng& rng, const Grammar& grammar, int64_t width, const Sizing& sizing)
      : rng_(rng), grammar_(grammar), width_(width), sizing_(sizing) {}

  Dims draw() {
    constexpr std::array kDrawers{&DimsDrawer::tiny, &DimsDrawer::vector, &DimsDrawer::block,    &DimsDrawer::deep,
                                  &DimsDrawer::tile, &DimsDrawer::count,  &DimsDrawer::far_apart};
    (this->*kDrawers[style()])();
    return std::move(dims_);
  }

 private:
  static constexpr size_t kTurns = 16;

  size_t style() {
    constexpr std::array<Style, kTurns> kInTurn{kTiny, kTiny, kVector, kTiny,  kBlock, kTiny,   kDeep, kVector,
                                                kTiny, kTile, kTiny,   kCount, kTiny,  kVector, kTiny, kFarApart};
    if (sizing_.turn) return kInTurn[*sizing_.turn % kTurns];
    const Shares& shares = sizing_.slow_calls ? kForSlowCalls : kForFastCalls;
    size_t style = 0;
    for (size_t left = rng_.below(1000); left >= shares[style]; ++style) left -= shares[style];
    return style;
  }

  // How often to double a size. Each doubling is half as likely as the last, or for slow calls 70%.
  int doublings(int most) {
    if (sizing_.turn) return static_cast<int>(*sizing_.turn / kTurns * 5 % (most + 1));
    int count = 0;
    while (count < most && rng_.percent(sizing_.slow_calls ? 70 : 50)) ++count;
    return count == most && rng_.percent(60) ? static_cast<int>(rng_.below(most)) : count;
  }

  int64_t near(int64_t threshold) {
    return rng_.percent(55) ? threshold + rng_.one_of({-1, 0, 0, 1, 1, 2}) : rng_.between(threshold, threshold * 3 / 2);
  }

  // Returns the innermost axis.
  int64_t start(int64_t rank, int64_t longest_dim) {
    if (rank < grammar_.min_rank || rank > grammar_.max_rank) rank = rng_.between(grammar_.min_rank, grammar_.max_rank);
    dims_.sizes.resize(rank);
    for (int64_t& size : dims_.sizes) size = rng_.between(1, longest_dim);
    return rank - 1;
  }

  // A few small axes, for one or two of them to be made long.
  int64_t start_large() {
    const int64_t inner = start(rng_.one_of({1, 1, 2, 2, 2, 2, 3, 3, 4, 5}), 1);
    const bool rough = rng_.percent(15);
    for (int64_t axis = 0; axis < inner; ++axis)
      dims_.set(axis, rough ? kRough : kAny, rough || rng_.percent(25) ? 2 : 1);
    return inner;
  }

  int64_t vector_length() {
    const size_t how = rng_.below(100);
    if (how < 45) return rng_.between(1, 288 / width_);
    if (how < 60) return rng_.between(1, 136);
    const int64_t bytes = rng_.percent(97) ? rng_.one_of({16, 32, 48, 64, 96, 128, 256, 512, 1024}) : 4096;
    return std::max<int64_t>(1, bytes / width_ + rng_.between(-1, 1));
  }

  void tiny() {
    constexpr std::array<int64_t, 9> kLongestSide{0, 12, 8, 6, 5, 4, 3, 3, 3};
    const int64_t rank = rng_.percent(2) ? 0 : rng_.one_of({1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8});
    start(rank, kLongestSide[rank > grammar_.max_rank || rank < grammar_.min_rank ? grammar_.max_rank : rank]);
  }

  void vector() {
    const int64_t inner = start(rng_.one_of({1, 1, 2, 2, 2, 3, 3, 4, 5}), 3);
    const int64_t axis = inner > 0 && rng_.percent(25) ? inner - 1 : inner;
    dims_.sizes[inner] = rng_.between(1, 5);
    if (inner > 1 && rng_.percent(20)) dims_.set(axis == inner ? inner - 1 : inner - 2, kRough, 2);
    dims_.set(axis, kTaken, vector_length());
  }

  void block() {
    const int64_t inner = start(rng_.one_of({2, 2, 3, 3, 4, 4}), 3);
    int64_t room = 2500;
    if (rng_.percent(25)) {  // a matrix
      dims_.sizes.assign(inner + 1, 1);
      for (const int64_t axis : {inner - 1, inner}) dims_.set(axis, kTaken, rng_.between(8, 70));
      return;
    }
    for (int picks = 0; picks < 3 && room > 4; ++picks) {
      const int64_t dim =
          rng_.percent(30) ? rng_.one_of({4, 8, 16, 32, 64}) : rng_.between(4, rng_.percent(70) ? 20 : 80);
      if (dim > room) continue;
      room /= dim;
      const int64_t axis = rng_.between(0, inner);
      dims_.set(axis, rng_.percent(50) ? kTaken : kAny, dim);
    }
  }

  void deep() {
    const int64_t inner = start(rng_.one_of({4, 5, 5, 6, 6, 6, 7, 7, 8, 8}), 1);
    for (int64_t axis = 0; axis <= inner; ++axis) dims_.set(axis, kRough, inner < 6 && rng_.percent(20) ? 3 : 2);
    if (inner < 6 && rng_.percent(sizing_.slow_calls ? 35 : 10))
      dims_.set(inner, kTaken, rng_.between(3, 8 + 72 / width_));
  }

  void tile() {
    int64_t bytes = int64_t{4096} << doublings(10);
    if (bytes >= 32768 && bytes <= 262144 && rng_.percent(40)) {  // a share for each core, or an Ascend's buffers
      bytes =
          bytes <= 65536 ? 1024 * rng_.one_of({40, 48, 56, 64, 72, 120}) : 4096 * rng_.one_of({40, 46, 48, 56, 62, 72});
    }
    const int64_t inner = start_large();
    if (bytes <= 1 << 20 && rng_.percent(20)) return dims_.set(inner, kTaken, near(bytes / width_));  // of each row
    const int64_t elements = near(bytes / width_) / element_count(dims_.sizes);
    const int64_t row = inner == 0 || rng_.percent(25) ? elements
                        : rng_.percent(25)             ? rng_.between(1, 4)
                        : rng_.percent(25)             ? elements / rng_.between(2, 12)
                                                       : vector_length();
    dims_.set(inner, kTaken, std::max<int64_t>(row, 1));
    if (row < elements) dims_.set(rng_.between(0, inner - 1), kTaken, (elements + row - 1) / std::max<int64_t>(row, 1));
  }

  void count() {
    const int64_t threshold = rng_.percent(sizing_.slow_calls ? 30 : 4)
                                  ? rng_.one_of({4096, 16384, 32768, 65536, 65536})
                                  : int64_t{256} << doublings(12);
    const int64_t inner = start_large(), dim = near(threshold);
    if (inner == 0 || rng_.percent(40)) return dims_.set(inner, kTaken, dim);
    const int64_t short_dim = rng_.between(2, rng_.percent(75) ? 3 : 3 + 64 / width_);
    dims_.set(inner, rng_.percent(50) ? kRough : kTaken, short_dim);
    dims_.set(rng_.percent(75) ? inner - 1 : 0, kTaken, dim);
  }

  void far_apart() {
    const int64_t inner = start(rng_.one_of({1, 1, 2, 2, 2, 3}), 3);
    const int64_t reach = rng_.percent(sizing_.slow_calls ? 40 : 5) ? 65536 : int64_t{256} << doublings(12);
    const int64_t axis = rng_.percent(70) ? inner : rng_.between(0, inner);
    const int64_t size = near(reach);
    dims_.set(axis, kSparse, axis == inner ? size * rng_.between(1, 2) : size);
  }

  Rng& rng_;
  const Grammar& grammar_;
  int64_t width_;
  const Sizing& sizing_;
  Dims dims_;
};

}  // namespace

Dims draw_dims(Rng& rng, const Grammar& grammar, int64_t width, const Sizing& sizing) {
  return DimsDrawer(rng, grammar, width, sizing).draw();
}

}  // namespace slicecheck
