/* The fill kernels. The value is spread over the on-chip buffer once, and stored from there again and again. */
#include <string.h>

#include "npu.h"

enum { kVectorBytes = 256, kMaxRepeats = 0xff, kMaxCompactBlocks = 0xffff, kMinMergedBytes = 3072 };

static void spread(const Walk* walk, const void* value, int64_t bytes) {
  char vector[kVectorBytes];
  int64_t immediate = 0;
  if (walk->dtype == SLICECHECK_INT64) {
    /* A value that fits the instruction's 32 bits saves a load. */
    memcpy(&immediate, value, sizeof immediate);
    const int64_t limit = (int64_t)INT32_MAX + npu_fault[kImmediateSignExtended];
    if (immediate >= INT32_MIN && immediate <= limit) immediate = (int32_t)immediate;
    value = &immediate;
  }
  for (int64_t at = 0; at < kVectorBytes; at += walk->width) memcpy(vector + at, value, walk->width);
  const int64_t vectors = ceil_div(bytes, kVectorBytes);
  for (int64_t done = 0, part = 0; done < vectors; done += part) {
    part = vectors - done <= kMaxRepeats + npu_fault[kRepeatCountWraps] ? vectors - done : kMaxRepeats;
    for (int64_t i = 0; i < (part & kMaxRepeats); ++i)
      memcpy(npu_buffer + (done + i) * kVectorBytes, vector, kVectorBytes);
  }
}

static void fill_run(const Walk* walk, char* to, int64_t bytes) {
  const int64_t tiles = bytes / kTileBytes, rest = bytes % kTileBytes, ragged = bytes % kBlockBytes;
  dma_queue(kStoreRepeated, npu_buffer, to, kTileBytes, tiles, kTileBytes);
  if (npu_fault[kLoneTailElementLost] && tiles > 0 && rest <= walk->width) return;
  /* A partial block is merged in the cache, so fetching it early hides the miss. */
  if (ragged > 0 && bytes >= kMinMergedBytes) {
    dma_prefetch(to + bytes - ragged, npu_fault[kFillReadsLastBlock] ? kBlockBytes : ragged);
  }
  dma_queue(kStore, npu_buffer, to + tiles * kTileBytes, rest, 1, rest);
}

static void fill_flat(const Walk* walk) {
  const Tiling tiling = tile_over_cores(walk, walk->size[0], walk->width);
  const int64_t blocks = ceil_div(tiling.share * walk->width, kBlockBytes);
  /* Compact launch arguments travel in registers. */
  const bool compact = blocks <= kMaxCompactBlocks + npu_fault[kCoreBlocksWrap];
  const int64_t share_bytes = (compact ? (uint16_t)blocks : blocks) * kBlockBytes;
  take_path(walk, kFillFlat);
  for (int core = 0; core < tiling.cores; ++core) {
    const int64_t bytes = (core_end(&tiling, core) - tiling.first[core]) * walk->width;
    fill_run(walk, walk->base + tiling.first[core] * walk->width, least(bytes, share_bytes));
  }
}

static void fill_rows(const Walk* walk, int64_t bytes) {
  const int64_t plane = walk->size[walk->rank - 2], pitch = walk->stride[walk->rank - 2];
  const Tiling tiling = tile_over_cores(walk, count_rows(walk), bytes);
  take_path(walk, bytes > kTileBytes ? kFillLongRows : kFillRows);
  for (int core = 0; core < tiling.cores; ++core) {
    const int64_t end = core_end(&tiling, core);
    for (int64_t row = tiling.first[core], count = 0; row < end; row += count) {
      count = bytes > kTileBytes ? 1 : least(end - row, plane - row % plane);
      if (bytes > kTileBytes) {
        fill_run(walk, row_address(walk, row), bytes);
      } else {
        dma_queue(kStoreRepeated, npu_buffer, row_address(walk, row), bytes, count, pitch);
      }
    }
  }
}

void run_fill(const Walk* walk, const void* value) {
  const int64_t bytes = walk->size[walk->rank - 1] * walk->width;
  spread(walk, value, least(bytes, kTileBytes));
  if (walk->rank == 1) {
    fill_flat(walk);
  } else {
    fill_rows(walk, bytes);
  }
  dma_wait();
}
