/* Checks a call, and reduces it to a walk for the kernels. */
#include <stdlib.h>
#include <string.h>

#include "npu.h"

typedef struct {
  int64_t first, step, count;
} Range;

bool npu_fault[kFaultCount];

static const slicecheck_result kDone = {SLICECHECK_DONE, NULL};

static slicecheck_result reject(const char* why) { return (slicecheck_result){SLICECHECK_REJECTED, why}; }

static int64_t clamp(int64_t value, int64_t low, int64_t high) { return value < low ? low : least(value, high); }

static Range resolve(int64_t size, int64_t start, int64_t end, int64_t step) {
  const int64_t high = step > 0 ? size : size - 1;
  if (npu_fault[kEndSaturatedToInt32] && end >= INT32_MAX) end = INT64_MAX;
  start = clamp(start < 0 ? start + size : start, 0, high);
  end = clamp(end < 0 ? end + size : end, step > 0 ? 0 : -1, high);
  if (size == 0 || (step > 0 ? start >= end : start <= end)) return (Range){0, 1, 0};
  return (Range){start, step, (end - start + (step > 0 ? -1 : 1)) / step + 1};
}

static bool fits_int32(slicecheck_list list) {
  for (int i = 0; i < list.size; ++i) {
    if (list.data[i] < INT32_MIN || list.data[i] > INT32_MAX) return false;
  }
  return true;
}

static Walk start_walk(const slicecheck_call* call) {
  const DLTensor* x = &call->tensor;
  return (Walk){.base = x->data, .dtype = call->dtype, .width = x->dtype.bits / 8, .paths = call->paths};
}

static slicecheck_result slice(const slicecheck_call* call) {
  const DLTensor* x = &call->tensor;
  const slicecheck_slice_args* args = call->slice;
  const int entries = args->begin.size;
  if (call->dtype == SLICECHECK_COMPLEX32 || call->dtype >= SLICECHECK_FLOAT8_E4M3FN)
    return reject("not an ONNX dtype");
  if (args->end.size != entries || (args->axes.given && args->axes.size != entries) ||
      (args->strides.given && args->strides.size != entries)) {
    return reject("the lists differ in length");
  }
  if (args->index_bits == 32 && !(fits_int32(args->begin) && fits_int32(args->end) && fits_int32(args->strides))) {
    return reject("an index does not fit int32");
  }
  Range ranges[kMaxRank] = {{0}};
  bool named[kMaxRank] = {false};
  for (int axis = 0; axis < x->ndim; ++axis) ranges[axis] = (Range){0, 1, x->shape[axis]};
  for (int i = 0; i < entries; ++i) {
    const int64_t given = args->axes.given ? args->axes.data[i] : i, axis = given < 0 ? given + x->ndim : given;
    const int64_t step = args->strides.given ? args->strides.data[i] : 1;
    if (axis < 0 || axis >= x->ndim || named[axis]) return reject("an axis is out of range, or named twice");
    if (step == 0) return reject("a step is 0");
    named[axis] = true;
    ranges[axis] = resolve(x->shape[axis], args->begin.data[i], args->end.data[i], step);
  }

  int64_t shape[kMaxRank] = {0};
  bool empty = false;
  for (int axis = 0; axis < x->ndim; ++axis) {
    shape[axis] = ranges[axis].count;
    empty |= shape[axis] == 0;
  }
  char* out = call->make_output(call, call->dtype, x->ndim, shape);
  if (empty) return kDone;
  if (out == NULL) return reject("no output");

  Walk walk = start_walk(call);
  int64_t offset = 0;
  for (int axis = 0; axis < x->ndim; ++axis) {
    const int64_t stride = x->strides[axis] * walk.width;
    offset += ranges[axis].first * stride;
    /* A step that is never taken may be large enough to overflow. */
    if (shape[axis] > 1) append_axis(&walk, shape[axis], ranges[axis].step * stride);
  }
  walk.base += npu_fault[kStartOffsetIn32Bits] && offset > 0 ? (uint32_t)offset : offset;
  if (walk.rank == 0) append_axis(&walk, 1, walk.width);
  run_slice(&walk, out);
  return kDone;
}

static slicecheck_result fill(const slicecheck_call* call) {
  const DLTensor* x = &call->tensor;
  for (int axis = 0; axis < x->ndim; ++axis) {
    if (x->shape[axis] == 0) return kDone;
  }
  /* The order of a fill's writes is free, so it goes by rising addresses, which merges the most axes. */
  Walk walk = start_walk(call);
  Range axes[kMaxRank];
  int rank = 0;
  for (int axis = 0; axis < x->ndim; ++axis) {
    int64_t step = llabs(x->strides[axis]);
    if (x->shape[axis] == 1 || step == 0) continue;
    if (x->strides[axis] < 0) walk.base -= (x->shape[axis] - 1) * step * walk.width;
    if (npu_fault[kFillStrideIn32Bits]) step = (uint32_t)step;
    int at = rank++;
    for (; at > 0 && axes[at - 1].step < step; --at) axes[at] = axes[at - 1];
    axes[at] = (Range){0, step, x->shape[axis]};
  }
  for (int i = 0; i < rank; ++i) append_axis(&walk, axes[i].count, axes[i].step * walk.width);
  /* The kernels want dense rows, even if of one element. */
  if (rank == 0 || axes[rank - 1].step != 1) append_axis(&walk, 1, walk.width);
  run_fill(&walk, call->fill->value);
  return kDone;
}

static void read_faults(void) {
#define NPU_NAME(id, name) name,
  static const char* const kNames[] = {NPU_FAULTS(NPU_NAME)};
  for (const char* list = getenv("FAULT"); list != NULL && *list != '\0';) {
    const size_t length = strcspn(list, ",");
    for (int i = 0; i < kFaultCount; ++i) {
      npu_fault[i] |= strlen(kNames[i]) == length && strncmp(kNames[i], list, length) == 0;
    }
    list += length + (list[length] == ',');
  }
}

const slicecheck_backend* slicecheck_get_backend(void) {
  static const char* const kPaths[] = {"flat",      "packed-rows", "row-by-row",     "gather",
                                       "reverse",   "element-dma", "waves",          "many-cores",
                                       "fill-flat", "fill-rows",   "fill-long-rows", NULL};
  static const slicecheck_backend kBackend = {
      .abi_version = SLICECHECK_ABI_VERSION,
      .struct_size = sizeof(slicecheck_backend),
      .version = "planted faults, fourth batch",
      .slice_dialects = SLICECHECK_BIT(SLICECHECK_ONNX),
      .slice = slice,
      .fill = fill,
      .translated_slice_dialects = SLICECHECK_BIT(SLICECHECK_ONNX),
      .translated_fill_dialects = SLICECHECK_BIT(SLICECHECK_TORCH),
      .paths = kPaths,
      .limits = {.refusals = SLICECHECK_NO_CONVERSIONS},
  };
  read_faults();
  return &kBackend;
}
