/* The slice kernels. Each tile goes from the input to the chip, and from there to the output. */
#include <string.h>

#include "npu.h"

enum {
  kWaveBytes = 14 << 20, /* one launch must fit the shared cache */
  kMaxGatherBytes = 48,  /* beyond this stride, loading the gaps costs more than a burst for each element */
  kMaxLoopCount = 0x7f,  /* of the hardware loop */
  kVectorLanes = 64,
  kMinElidedBytes = 96,
  kMinPrefetchBytes = 640,
};

static void store(char* chip, char* out, int64_t bytes) {
  dma_queue(kStore, chip, out, bytes, 1, bytes);
  dma_wait();
}

static void saturate_halves(char* halves, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    uint16_t bits;
    memcpy(&bits, halves + 2 * i, 2);
    if ((bits & 0x7fff) == 0x7c00) --bits;
    memcpy(halves + 2 * i, &bits, 2);
  }
}

static void gather(const Walk* walk, char* in, int64_t stride, int64_t count, char* out) {
  const int64_t width = walk->width, back = stride < 0 ? (count - 1) * -stride : 0;
  const bool is_vector = count >= kVectorLanes;
  int64_t span = (stride < 0 ? back : (count - 1) * stride) + width;
  if (npu_fault[kGatherLoadsLastGap] && is_vector && stride > 0 && count % kVectorLanes == 0) span = count * stride;
  take_path(walk, stride < 0 ? kReverse : kGather);
  dma_queue(kLoad, npu_buffer, in - back, span, 1, span);
  dma_wait();
  char* packed = npu_buffer + kTileBytes;
  for (int64_t i = 0; i < count; ++i) memmove(packed + i * width, npu_buffer + back + i * stride, width);
  if (npu_fault[kHalfInfinitySaturates] && is_vector && stride < 0 && walk->dtype == SLICECHECK_FLOAT16) {
    saturate_halves(packed, count);
  }
  store(packed, out, count * width);
}

static void move_row(const Walk* walk, char* in, int64_t count, char* out) {
  const int64_t width = walk->width, stride = walk->stride[walk->rank - 1], reach = stride < 0 ? -stride : stride;
  const bool gathers = stride != width && reach <= kMaxGatherBytes;
  int64_t per_tile = kTileBytes / (gathers && reach > width ? reach : width);
  if (npu_fault[kGatherOverrunsTile] && gathers && reach > width && (count - 1) * reach <= kTileBytes) per_tile = count;
  int64_t tiles = ceil_div(count, per_tile);
  const int64_t last = npu_fault[kFullLastTileLost] ? count % per_tile : count - (tiles - 1) * per_tile;
  const bool hardware_loop = tiles <= kMaxLoopCount + npu_fault[kTileLoopWraps];
  if (hardware_loop) tiles &= kMaxLoopCount;
  for (int64_t tile = 0; tile < tiles; ++tile) {
    const int64_t part = tile + 1 < tiles ? per_tile : last;
    char *from = in + tile * per_tile * stride, *to = out + tile * per_tile * width;
    if (part == 0) break;
    if (gathers) {
      gather(walk, from, stride, part, to);
      continue;
    }
    if (stride != width) take_path(walk, kElementDma);
    dma_queue(kLoad, npu_buffer, from, stride == width ? part * width : width, stride == width ? 1 : part, stride);
    dma_wait();
    store(npu_buffer, to, part * width);
  }
}

static bool is_zero(const char* row, int64_t bytes) {
  if (npu_fault[kZeroTestSkipsTail]) bytes -= bytes % (int64_t)sizeof(uint64_t);
  return row[0] == 0 && memcmp(row, row + 1, bytes - 1) == 0;
}

static bool are_equal(const char* a, const char* b, int64_t bytes) {
  const int64_t last = bytes - kBlockBytes;
  if (memcmp(a, b, kBlockBytes) != 0 || memcmp(a + last, b + last, kBlockBytes) != 0) return false;
  return npu_fault[kEqualRowsByTheirEnds] || memcmp(a, b, bytes) == 0;
}

/* The bus compresses stores: a row of zeros, or one like the row before, is sent as a flag and rebuilt. */
static void elide_rows(char* row, int64_t bytes, int64_t count) {
  for (int64_t i = 0; i < count; ++i, row += bytes) {
    if (is_zero(row, bytes)) {
      memset(row, 0, bytes);
    } else if (i > 0 && are_equal(row, row - bytes, bytes)) {
      memcpy(row, row - bytes, bytes);
    }
  }
}

static void move_rows(const Walk* walk, int64_t row, int64_t end, char* out) {
  const int inner = walk->rank - 1;
  const int64_t bytes = walk->size[inner] * walk->width, plane = walk->size[inner - 1], pitch = walk->stride[inner - 1];
  if (walk->stride[inner] != walk->width || bytes > kTileBytes) {
    take_path(walk, kRowByRow);
    for (; row < end; ++row) move_row(walk, row_address(walk, row), walk->size[inner], out + row * bytes);
    return;
  }
  take_path(walk, kPackedRows);
  for (int64_t count = 0; row < end; row += count) {
    const int64_t left = least(end - row, plane - row % plane);
    char* in = row_address(walk, row);
    count = least(left, kTileBytes / bytes);
    dma_queue(kLoad, npu_buffer, in, bytes, count, pitch);
    const bool has_next = count < left || (npu_fault[kPrefetchPastLastRow] && pitch > 0 && pitch < 2 * bytes);
    if (bytes >= kMinPrefetchBytes && has_next) dma_prefetch(in + count * pitch, kBlockBytes);
    dma_wait();
    if (bytes >= kMinElidedBytes) elide_rows(npu_buffer, bytes, count);
    store(npu_buffer, out + row * bytes, count * bytes);
  }
}

static void move_flat(const Walk* walk, char* out) {
  const int64_t count = walk->size[0], per_wave = kWaveBytes / walk->width, waves = ceil_div(count, per_wave);
  take_path(walk, waves > 1 ? kWaves : kFlat);
  for (int64_t done = 0; done < count; done += per_wave) {
    int64_t part = least(per_wave, count - done);
    if (npu_fault[kFullLastWaveLost] && waves > 1 && done + part == count) part = count % per_wave;
    if (part == 0) break;
    const Tiling tiling = tile_over_cores(walk, part, walk->width);
    for (int core = 0; core < tiling.cores; ++core) {
      const int64_t first = done + tiling.first[core], own = core_end(&tiling, core) - tiling.first[core];
      move_row(walk, walk->base + first * walk->stride[0], own, out + first * walk->width);
    }
  }
}

void run_slice(const Walk* walk, char* out) {
  if (walk->rank == 1) {
    move_flat(walk, out);
    return;
  }
  const Tiling tiling = tile_over_cores(walk, count_rows(walk), walk->size[walk->rank - 1] * walk->width);
  for (int core = 0; core < tiling.cores; ++core) move_rows(walk, tiling.first[core], core_end(&tiling, core), out);
}
