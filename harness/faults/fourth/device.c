/* The host's tiling, and the DMA engine. */
#include <string.h>

#include "npu.h"

enum { kRingSlots = 384, kMaxBursts = 0xfff, kMaxLength = 0xffff, kMaxShortGap = 0x3ff };

typedef struct {
  char *chip, *host;
  Direction direction;
  uint32_t gap; /* from the end of one burst to the start of the next */
  uint16_t bursts, length;
  bool short_form; /* the gap counts blocks, and the engine fetches one word less */
} Descriptor;

char npu_buffer[2 * kTileBytes];
static Descriptor ring[kRingSlots];
static int head, tail, pending;

void append_axis(Walk* walk, int64_t size, int64_t stride) {
  if (walk->rank > 0 && walk->stride[walk->rank - 1] == size * stride) {
    size *= walk->size[--walk->rank];
  }
  walk->size[walk->rank] = size;
  walk->stride[walk->rank++] = stride;
}

int64_t count_rows(const Walk* walk) {
  int64_t rows = 1;
  for (int axis = 0; axis < walk->rank - 1; ++axis) rows *= walk->size[axis];
  return rows;
}

char* row_address(const Walk* walk, int64_t row) {
  int64_t offset = 0;
  for (int axis = walk->rank - 2; axis >= 0; --axis) {
    offset += row % walk->size[axis] * walk->stride[axis];
    row /= walk->size[axis];
  }
  return walk->base + offset;
}

Tiling tile_over_cores(const Walk* walk, int64_t units, int64_t unit_bytes) {
  const int64_t wanted = least(kCores, ceil_div(units * unit_bytes, kMinCoreBytes));
  /* Two cores should not write to one block. */
  const int64_t grain = ceil_div(kBlockBytes, unit_bytes);
  const int64_t counted = npu_fault[kShareRoundedInFloat] ? (int64_t)(float)units : units;
  Tiling tiling = {.share = ceil_div(ceil_div(counted, wanted), grain) * grain};
  tiling.cores = (int)ceil_div(counted, tiling.share);
  tiling.units = least(units, tiling.cores * tiling.share);
  for (int core = 0; core < tiling.cores; ++core) tiling.first[core] = core * tiling.share;
  if (tiling.cores > 1) take_path(walk, kManyCores);
  return tiling;
}

int64_t core_end(const Tiling* tiling, int core) {
  const bool is_last = core + 1 == tiling->cores;
  if (is_last && !npu_fault[kCoreTableReadPastEnd]) return tiling->units;
  const volatile int64_t* first = tiling->first;
  const int64_t next = first[core + 1];
  return is_last ? tiling->units : next;
}

static void execute(const Descriptor* d) {
  int64_t gap = d->short_form ? (int64_t)d->gap * kBlockBytes : d->gap;
  if (npu_fault[kGapSignExtended]) gap = (int32_t)gap;
  for (int64_t i = 0; i < d->bursts; ++i) {
    char* host = d->host + i * (d->length + gap);
    char* chip = d->direction == kStoreRepeated ? d->chip : d->chip + i * d->length;
    memcpy(d->direction == kLoad ? chip : host, d->direction == kLoad ? host : chip, d->length);
  }
}

static void drain(void) {
  for (; pending > 0; --pending, head = (head + 1) % kRingSlots) execute(&ring[head]);
}

void dma_wait(void) {
  if (npu_fault[kFullRingLooksEmpty] && head == tail) pending = 0;
  drain();
}

static void push(Direction direction, char* chip, char* host, int64_t length, int64_t bursts, int64_t gap) {
  if (pending == kRingSlots) drain();
  const bool short_form = gap % kBlockBytes == 0 && gap / kBlockBytes <= kMaxShortGap + npu_fault[kShortGapWraps];
  if (short_form) gap = gap / kBlockBytes & kMaxShortGap;
  ring[tail] = (Descriptor){chip, host, direction, (uint32_t)gap, bursts & kMaxBursts, (uint16_t)length, short_form};
  tail = (tail + 1) % kRingSlots;
  ++pending;
}

void dma_queue(Direction direction, char* chip, char* host, int64_t length, int64_t count, int64_t pitch) {
  const int64_t gap = pitch - length, chip_pitch = direction == kStoreRepeated ? 0 : length;
  const int64_t max_length = kMaxLength + npu_fault[kBurstLengthWraps];
  if (count > 1 && length <= max_length && gap >= 0 && gap <= UINT32_MAX) {
    for (int64_t done = 0, bursts = 0; done < count; done += bursts) {
      bursts = count - done <= kMaxBursts + npu_fault[kBurstCountWraps] ? count - done : kMaxBursts;
      push(direction, chip + done * chip_pitch, host + done * pitch, length, bursts, gap);
    }
    return;
  }
  /* The fields cannot hold this, so each burst gets descriptors of its own. */
  for (int64_t i = 0; i < count; ++i) {
    for (int64_t done = 0, part = 0; done < length; done += part) {
      part = length - done <= max_length ? length - done : kMaxLength + 1 - kBlockBytes;
      push(direction, chip + i * chip_pitch + done, host + i * pitch + done, part, 1, 0);
    }
  }
}

void dma_prefetch(const char* host, int64_t length) {
  for (int64_t i = 0; i < length; ++i) (void)((const volatile char*)host)[i];
}
