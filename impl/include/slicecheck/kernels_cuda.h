/* Strided slice, fill, assignment and gradient on tensors in CUDA device memory. C99, and it needs no CUDA header.
 *
 * A call enqueues its work on `stream`, which is a cudaStream_t of the current device. It does not wait or keep a
 * pointer to its arguments, and it allocates only where it says so. It returns null, or why it failed as static text.
 * A call with a bad argument enqueues nothing. */
#ifndef SLICECHECK_KERNELS_CUDA_H
#define SLICECHECK_KERNELS_CUDA_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this header is C */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct CUstream_st;

typedef struct sck_cuda_tensor {
  void* data;             /* element (0, 0, ...), at any alignment; it may be null if there is no element */
  int32_t element_bytes;  /* 1, 2, 4, 8 or 16 */
  int32_t ndim;           /* up to 16 */
  const int64_t* shape;   /* in host memory, as the strides are */
  const int64_t* strides; /* in elements and of any sign, or null for row-major */
} sck_cuda_tensor;

/* The positions start, start + step, and so on, `count` of them. All must lie on their axis. */
typedef struct sck_cuda_range {
  int64_t start, step, count;
} sck_cuda_range;

/* Copies what `ranges` select, one for each axis, to `output`, row-major. The output may not meet the addresses from
 * the lowest to the highest that is selected. */
__attribute__((visibility("default"))) const char* sck_cuda_slice(const sck_cuda_tensor* input,
                                                                  const sck_cuda_range* ranges, void* output,
                                                                  struct CUstream_st* stream);

/* Sets each element of `target` to the bytes at `element`, which is in host memory. */
__attribute__((visibility("default"))) const char* sck_cuda_fill(const sck_cuda_tensor* target, const void* element,
                                                                 struct CUstream_st* stream);

/* Copies `value` to what `ranges` select of `target`. The value is broadcast to the ranges' counts, as in NumPy. Where
 * selected elements share memory, each byte gets one of their values.
 *
 * The value may lie in the target, and the result is as if it were copied first. If the addresses from the lowest to
 * the highest of the two meet, it is, into memory from cudaMallocAsync. */
__attribute__((visibility("default"))) const char* sck_cuda_assign(const sck_cuda_tensor* target,
                                                                   const sck_cuda_range* ranges,
                                                                   const sck_cuda_tensor* value,
                                                                   struct CUstream_st* stream);

/* A slice's gradient: sets what `ranges` select of `output` to `value`, whose shape is their counts, and the rest to
 * zero bits. The addresses from the lowest to the highest of the two tensors may not meet. */
__attribute__((visibility("default"))) const char* sck_cuda_gradient(const sck_cuda_tensor* output,
                                                                     const sck_cuda_range* ranges,
                                                                     const sck_cuda_tensor* value,
                                                                     struct CUstream_st* stream);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
