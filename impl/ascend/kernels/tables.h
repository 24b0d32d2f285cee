// Tables that a core makes once: a gather's offsets, and a fill's pattern. Scalar code writes a short seed, and vector
// calls double it.
#pragma once

#include "kernel_operator.h"
#include "tiles.h"

namespace slicecheck::impl::ascend::device_code {

using Words = AscendC::LocalTensor<int32_t>;

constexpr uint32_t kBlockWords = kBlockBytes / sizeof(int32_t);

__aicore__ inline void hand_seed_to_vector_pipe(AscendC::TPipe& pipe) {
  const AscendC::TEventID id = pipe.FetchEventID(AscendC::HardEvent::S_V);
  AscendC::SetFlag<AscendC::HardEvent::S_V>(id);
  AscendC::WaitFlag<AscendC::HardEvent::S_V>(id);
}

// Extends the first `have` words, which are whole blocks, to `want`. Each repeat is `step` more than the one before.
__aicore__ inline void extend(const Words& table, uint32_t have, uint32_t want, int32_t step) {
  for (; have < want; have *= 2, step *= 2) {
    AscendC::Adds(table[have], table, step, static_cast<int32_t>(want - have < have ? want - have : have));
    AscendC::PipeBarrier<PIPE_V>();
  }
}

// For each element of a whole tile as it is stored, its offset in the tile as it is loaded, times `scale`.
__aicore__ inline void make_offsets(const Tiling& tiling, int32_t scale, const Words& table, AscendC::TPipe& pipe) {
  struct Axis {
    uint32_t count, pitch_words;
    int32_t step;
  };
  const uint32_t element = tiling.gather_bytes;
  Axis axes[kMaxAxes] = {{tiling.tile[0] / element, 1, static_cast<int32_t>(element) * scale}};
  int32_t rank = 1, first = 0, last_seeded = 0;
  const int32_t packed_axes = tiling.store.row_axes + (tiling.store.transfer == Transfer::kCompact ? 1 : 0);
  uint32_t row_words = axes[0].count;
  for (int32_t axis = 1; axis < tiling.rank; ++axis) {
    if (tiling.tile[axis] == 1) continue;
    const int32_t step = static_cast<int32_t>(tiling.load.local_stride_bytes[axis]) * scale;
    const bool backward = tiling.load.global_stride_bytes[axis] < 0;
    axes[rank] = {tiling.tile[axis], tiling.store.local_stride_bytes[axis] / element, backward ? -step : step};
    if (backward) first += static_cast<int32_t>(tiling.tile[axis] - 1) * step;
    if (rank < packed_axes) row_words *= tiling.tile[axis];
    if (axes[rank].pitch_words % kBlockWords != 0) last_seeded = rank;
    ++rank;
  }

  // A vector call starts on a block, so the seed runs until a repeat of the last unaligned axis does.
  const Axis& seeded = axes[last_seeded];
  uint32_t repeats = 1;
  while (repeats < seeded.count && repeats * seeded.pitch_words % kBlockWords != 0) ++repeats;
  for (uint32_t word = 0; word < repeats * seeded.pitch_words; ++word) {
    int32_t offset = first;
    for (int32_t i = 0; i <= last_seeded; ++i)
      offset += static_cast<int32_t>(word / axes[i].pitch_words % axes[i].count) * axes[i].step;
    table.SetValue(word, offset);
  }
  // The filler after a stored row is gathered too, from anywhere in bounds.
  for (uint32_t word = row_words; word * element % kBlockBytes != 0; ++word) table.SetValue(word, first);
  hand_seed_to_vector_pipe(pipe);

  extend(table, repeats * seeded.pitch_words, seeded.count * seeded.pitch_words,
         static_cast<int32_t>(repeats) * seeded.step);
  for (int32_t i = last_seeded + 1; i < rank; ++i)
    extend(table, axes[i].pitch_words, axes[i].count * axes[i].pitch_words, axes[i].step);
}

__aicore__ inline void make_pattern(const Tiling& tiling, const Words& buffer, AscendC::TPipe& pipe) {
  const uint32_t words = tiling.store.buffer_bytes / sizeof(int32_t);
  const uint32_t* pattern = tiling.pattern;
  if (pattern[0] == pattern[1] && pattern[0] == pattern[2] && pattern[0] == pattern[3]) {
    AscendC::Duplicate(buffer, static_cast<int32_t>(pattern[0]), static_cast<int32_t>(words));
    return;
  }
  for (uint32_t word = 0; word < kBlockWords; ++word) buffer.SetValue(word, static_cast<int32_t>(pattern[word % 4]));
  hand_seed_to_vector_pipe(pipe);
  extend(buffer, kBlockWords, words, 0);
}

}  // namespace slicecheck::impl::ascend::device_code
