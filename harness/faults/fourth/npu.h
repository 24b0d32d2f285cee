/* A model of an NPU's slice and fill, with planted faults. $FAULT names those to switch on; planted.jsonl has a failing
 * case for each. The cores run one after another, so they share one on-chip buffer and one DMA ring. */
#ifndef SLICECHECK_FAULTS_FOURTH_NPU_H
#define SLICECHECK_FAULTS_FOURTH_NPU_H

#include <slicecheck/backend.h>
#include <stdbool.h>

enum {
  kMaxRank = 16,
  kCores = 20,
  kBlockBytes = 32,
  kTileBytes = 94 * 1024,     /* half of the on-chip buffer */
  kMinCoreBytes = 128 * 1024, /* less work does not pay for waking a core */
};

#define NPU_FAULTS(X)                                  \
  X(kFullRingLooksEmpty, "full-ring-looks-empty")      \
  X(kBurstCountWraps, "burst-count-wraps")             \
  X(kBurstLengthWraps, "burst-length-wraps")           \
  X(kShortGapWraps, "short-gap-wraps")                 \
  X(kFullLastTileLost, "full-last-tile-lost")          \
  X(kGatherOverrunsTile, "gather-overruns-tile")       \
  X(kRepeatCountWraps, "repeat-count-wraps")           \
  X(kLoneTailElementLost, "lone-tail-element-lost")    \
  X(kFullLastWaveLost, "full-last-wave-lost")          \
  X(kTileLoopWraps, "tile-loop-wraps")                 \
  X(kCoreBlocksWrap, "core-blocks-wrap")               \
  X(kShareRoundedInFloat, "share-rounded-in-float")    \
  X(kStartOffsetIn32Bits, "start-offset-in-32-bits")   \
  X(kGapSignExtended, "gap-sign-extended")             \
  X(kEndSaturatedToInt32, "end-saturated-to-int32")    \
  X(kFillStrideIn32Bits, "fill-stride-in-32-bits")     \
  X(kZeroTestSkipsTail, "zero-test-skips-tail")        \
  X(kHalfInfinitySaturates, "half-infinity-saturates") \
  X(kImmediateSignExtended, "immediate-sign-extended") \
  X(kEqualRowsByTheirEnds, "equal-rows-by-their-ends") \
  X(kGatherLoadsLastGap, "gather-loads-last-gap")      \
  X(kPrefetchPastLastRow, "prefetch-past-last-row")    \
  X(kCoreTableReadPastEnd, "core-table-read-past-end") \
  X(kFillReadsLastBlock, "fill-reads-last-block")

#define NPU_ENUMERATOR(id, name) id,
enum { NPU_FAULTS(NPU_ENUMERATOR) kFaultCount };
extern bool npu_fault[kFaultCount];

enum {
  kFlat,
  kPackedRows,
  kRowByRow,
  kGather,
  kReverse,
  kElementDma,
  kWaves,
  kManyCores,
  kFillFlat,
  kFillRows,
  kFillLongRows
};

/* The elements that a call touches, outermost axis first. Strides are in bytes. */
typedef struct {
  char* base;
  int rank, dtype;
  int64_t width, size[kMaxRank + 1], stride[kMaxRank + 1];
  uint64_t* paths;
} Walk;

/* Core i takes the units from first[i] up to the next core's first, or to the end. */
typedef struct {
  int cores;
  int64_t units, share, first[kCores];
} Tiling;

typedef enum { kLoad, kStore, kStoreRepeated } Direction;

extern char npu_buffer[2 * kTileBytes];

static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline void take_path(const Walk* walk, int path) {
  if (walk->paths) *walk->paths |= UINT64_C(1) << path;
}

void append_axis(Walk* walk, int64_t size, int64_t stride);
int64_t count_rows(const Walk* walk);
char* row_address(const Walk* walk, int64_t row);
Tiling tile_over_cores(const Walk* walk, int64_t units, int64_t unit_bytes);
int64_t core_end(const Tiling* tiling, int core);

/* Queues `count` bursts of `length` bytes, `pitch` apart in host memory and packed on the chip. */
void dma_queue(Direction direction, char* chip, char* host, int64_t length, int64_t count, int64_t pitch);
void dma_wait(void);
void dma_prefetch(const char* host, int64_t length);

void run_slice(const Walk* walk, char* out);
void run_fill(const Walk* walk, const void* value);

#endif
