/* A whole plug-in: ONNX Slice on float32. Put your own kernel in place of copy_axis(). */
#include <slicecheck/backend.h>
#include <string.h>

enum { kMaxRank = 16 };

typedef struct {
  int64_t first, step, count;
} Range;

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
  return value < low ? low : value > high ? high : value;
}

static Range resolve(int64_t size, int64_t start, int64_t end, int64_t step) {
  const int64_t high = step > 0 ? size : size - 1;
  start = clamp(start < 0 ? start + size : start, 0, high);
  end = clamp(end < 0 ? end + size : end, step > 0 ? 0 : -1, high);
  if (size == 0 || (step > 0 ? start >= end : start <= end)) return (Range){0, 1, 0};
  return (Range){start, step, (end - start + (step > 0 ? -1 : 1)) / step + 1};
}

static float* copy_axis(const DLTensor* x, const Range* ranges, int axis, int64_t offset, float* out) {
  if (axis == x->ndim) {
    memcpy(out, (const float*)x->data + offset, sizeof(float));
    return out + 1;
  }
  for (int64_t i = 0; i < ranges[axis].count; ++i) {
    out = copy_axis(x, ranges, axis + 1, offset + (ranges[axis].first + i * ranges[axis].step) * x->strides[axis], out);
  }
  return out;
}

static slicecheck_result slice(const slicecheck_call* call) {
  const DLTensor* x = &call->tensor;
  const slicecheck_slice_args* args = call->slice;
  const int entries = args->begin.size;
  if (args->index_bits != 64) return (slicecheck_result){SLICECHECK_UNSUPPORTED, "indices must be int64"};
  if (args->end.size != entries || (args->axes.given && args->axes.size != entries) ||
      (args->strides.given && args->strides.size != entries)) {
    return (slicecheck_result){SLICECHECK_REJECTED, "the lists differ in length"};
  }

  Range ranges[kMaxRank] = {{0}};
  int64_t shape[kMaxRank];
  for (int axis = 0; axis < x->ndim; ++axis) ranges[axis] = (Range){0, 1, x->shape[axis]};
  for (int i = 0; i < entries; ++i) {
    const int64_t named = args->axes.given ? args->axes.data[i] : i, axis = named < 0 ? named + x->ndim : named;
    const int64_t step = args->strides.given ? args->strides.data[i] : 1;
    if (axis < 0 || axis >= x->ndim || step == 0) return (slicecheck_result){SLICECHECK_REJECTED, "a bad axis or step"};
    ranges[axis] = resolve(x->shape[axis], args->begin.data[i], args->end.data[i], step);
  }
  for (int axis = 0; axis < x->ndim; ++axis) shape[axis] = ranges[axis].count;

  float* out = call->make_output(call, call->dtype, x->ndim, shape);
  if (out == NULL) return (slicecheck_result){SLICECHECK_REJECTED, "no output"};
  copy_axis(x, ranges, 0, 0, out);
  return (slicecheck_result){SLICECHECK_DONE, NULL};
}

const slicecheck_backend* slicecheck_get_backend(void) {
  static const slicecheck_backend kBackend = {
      .abi_version = SLICECHECK_ABI_VERSION,
      .struct_size = sizeof(slicecheck_backend),
      .version = "example",
      .slice_dialects = SLICECHECK_BIT(SLICECHECK_ONNX),
      .slice = slice,
      .dtypes = SLICECHECK_BIT(SLICECHECK_FLOAT32),
  };
  return &kBackend;
}
