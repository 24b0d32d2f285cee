// An order of visiting in which no two steps in a row are equal.
//
// A processor that sees one instruction take equal steps fetches many steps ahead, and the lines in between. Where rows
// are short or have gaps, most of that is never used, and on Zen 5 it takes up to half of L2's bandwidth. Kernels that
// scramble do their own fetching, or they would be slower on data that is in no cache.
#pragma once

#include <cstdint>

namespace slicecheck::impl::cpu {

// Items are taken in blocks of kBlock, a power of 2, and each round of four blocks is reordered within itself.
template <int64_t kBlock>
constexpr int64_t in_whole_rounds(int64_t items) {
  return items & -(4 * kBlock);
}

// The first item of the block that is taken in place of the one at `item`: 0 1 3 2, 6 7 5 4, and so on, as a Gray code.
template <int64_t kBlock>
constexpr int64_t scrambled(int64_t item) {
  return item ^ (item >> 1 & 3 * kBlock);
}

}  // namespace slicecheck::impl::cpu
