/* Strided slice, assignment, gradient and fill on DLPack tensors in host memory. C99; slicecheck/kernels.h is the same
 * in C++.
 *
 * Calls keep no pointer but a prepared call's pool, and may run on several threads at once. One that fails writes
 * nothing. They allocate nothing, but for one kind of assignment whose value overlaps its target.
 *
 * A tensor has one lane of 8, 16, 32, 64 or 128 bits, at any alignment. Its strides are in elements and of any sign;
 * null strides mean row-major. Its `data` may be null if it has no element. */
#ifndef SLICECHECK_KERNELS_C_H
#define SLICECHECK_KERNELS_C_H

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-identifier-naming): this header is C */
#include <dlpack/dlpack.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SCK_MAX_RANK 16        /* of a slice's input, a target, and a gradient's output */
#define SCK_MAX_OUTPUT_RANK 80 /* an index has up to 64 items, and each may add an axis */

/* Which argument is wrong. */
enum sck_code {
  SCK_OK,
  SCK_BAD_INPUT,
  SCK_BAD_INDEX,
  SCK_BAD_OUTPUT, /* or the target of a fill or an assignment */
  SCK_BAD_VALUE,
  SCK_BAD_POOL,
  SCK_OVERLAP, /* the addresses from the lowest to the highest written meet those from the lowest to the highest read */
  SCK_NO_MEMORY
};

typedef struct sck_status {
  int32_t code;        /* sck_code */
  const char* message; /* why, as static text for people; "" on success */
} sck_status;

typedef struct sck_ints {
  const int64_t* data; /* may be null if the size is 0 */
  size_t size;
} sck_ints;

typedef struct sck_shape {
  int32_t ndim;
  int64_t sides[SCK_MAX_OUTPUT_RANK];
} sck_shape;

/* The caller's threads. Only a large call uses them, and with a null pool every call stays on its own thread. */
typedef struct sck_pool {
  int workers; /* at least 1; the calling thread too, if it takes tasks */
  void* context;
  /* Calls task(argument, i) for each i in [0, tasks), in any order and on any threads, and returns when all have. */
  void (*run)(void* context, int64_t tasks, void (*task)(void* argument, int64_t index), void* argument);
  /* The least work worth handing to one thread, in bytes read and written. 0 stands for 1 MiB, which suits threads that
   * have to be woken; for threads that spin, 48 KiB is enough. */
  int64_t grain_bytes;
} sck_pool;

enum sck_item_kind {
  SCK_RANGE,    /* start:stop:step */
  SCK_PICK,     /* the integer `start`, which drops its axis */
  SCK_NEW_AXIS, /* None */
  SCK_ELLIPSIS  /* ... */
};

/* One item of a NumPy index. */
typedef struct sck_item {
  int32_t kind;                  /* sck_item_kind */
  uint8_t open_start, open_stop; /* nonzero if the range leaves that bound out */
  int64_t start, stop, step;
} sck_item;

typedef struct sck_numpy_index {
  const sck_item* items;
  size_t size;
} sck_numpy_index;

/* The inputs of ONNX's Slice-13. Empty `axes` or `steps` are left out. */
typedef struct sck_onnx_index {
  sck_ints starts, ends, axes, steps;
} sck_onnx_index;

/* The inputs and attributes of TensorFlow's StridedSlice. Empty `strides` are all 1. */
typedef struct sck_tf_index {
  sck_ints begin, end, strides;
  int32_t begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask;
} sck_tf_index;

/* The shape of a slice's output. */
sck_status sck_numpy_shape(sck_ints input_shape, const sck_numpy_index* index, sck_shape* output_shape);
sck_status sck_onnx_shape(sck_ints input_shape, const sck_onnx_index* index, sck_shape* output_shape);
sck_status sck_tf_shape(sck_ints input_shape, const sck_tf_index* index, sck_shape* output_shape);

/* Copies the slice into `output`, which has that shape and the input's dtype. Taken in order of size, each of the
 * output's strides must step past all the smaller ones, as in any slice or transpose of a dense tensor. */
sck_status sck_numpy_slice(const DLTensor* input, const sck_numpy_index* index, const DLTensor* output,
                           const sck_pool* pool);
sck_status sck_onnx_slice(const DLTensor* input, const sck_onnx_index* index, const DLTensor* output,
                          const sck_pool* pool);
sck_status sck_tf_slice(const DLTensor* input, const sck_tf_index* index, const DLTensor* output, const sck_pool* pool);

/* target[index] = value. The value has the target's dtype. Its leading sides of 1 are dropped down to the slice's rank,
 * and it is broadcast to the slice. A NumPy index that is a pick on every axis needs a value of rank 0, and an empty
 * TensorFlow slice takes any shape. The slice's strides must be as those of a slice's output. No byte outside the slice
 * is written.
 *
 * The value may lie anywhere in the target, and the result is as if it were copied first. That copy is allocated only
 * if all of these hold: the address ranges of the value and the slice meet, their strides differ, and the value has
 * more than 16 KiB. A shift, whose strides are the same, is done in place on the calling thread. */
sck_status sck_numpy_assign(const DLTensor* target, const sck_numpy_index* index, const DLTensor* value,
                            const sck_pool* pool);
sck_status sck_onnx_assign(const DLTensor* target, const sck_onnx_index* index, const DLTensor* value,
                           const sck_pool* pool);
sck_status sck_tf_assign(const DLTensor* target, const sck_tf_index* index, const DLTensor* value,
                         const sck_pool* pool);

/* The gradient of a slice. `output`, which has the shape of the slice's input, gets the bits of `value` at the selected
 * places and zero bits elsewhere. The value has the slice's shape and the output's dtype, and lies apart from it. */
sck_status sck_numpy_gradient(const DLTensor* value, const sck_numpy_index* index, const DLTensor* output,
                              const sck_pool* pool);
sck_status sck_onnx_gradient(const DLTensor* value, const sck_onnx_index* index, const DLTensor* output,
                             const sck_pool* pool);
sck_status sck_tf_gradient(const DLTensor* value, const sck_tf_index* index, const DLTensor* output,
                           const sck_pool* pool);

/* Sets each element of `target` to these bytes, which are as many as an element has. */
sck_status sck_fill_bytes(const DLTensor* target, const void* element, size_t element_bytes, const sck_pool* pool);

/* Converts the scalar as PyTorch's fill_ does, and fills `target` with it. A value that does not fit is an error. */
sck_status sck_fill_scalar(const DLTensor* target, const void* value, DLDataType value_dtype, const sck_pool* pool);

/* A slice, an assignment or a fill that is checked and planned once, to run many times. It owns nothing, so it needs no
 * freeing and may be copied within its process. Several threads may run one at once. */
typedef struct sck_prepared {
  void (*run)(const void* state, const void* input, void* output);
  unsigned char state[4088];
} sck_prepared;

/* These take the arguments of the calls above, and reject the same ones, but do not look at a tensor's `data` or
 * `byte_offset`. They keep a copy of the pool, whose context must last. One that fails leaves `prepared` as it was. */
sck_status sck_numpy_prepare_slice(const DLTensor* input, const sck_numpy_index* index, const DLTensor* output,
                                   const sck_pool* pool, sck_prepared* prepared);
sck_status sck_onnx_prepare_slice(const DLTensor* input, const sck_onnx_index* index, const DLTensor* output,
                                  const sck_pool* pool, sck_prepared* prepared);
sck_status sck_tf_prepare_slice(const DLTensor* input, const sck_tf_index* index, const DLTensor* output,
                                const sck_pool* pool, sck_prepared* prepared);
sck_status sck_numpy_prepare_assign(const DLTensor* target, const sck_numpy_index* index, const DLTensor* value,
                                    const sck_pool* pool, sck_prepared* prepared);
sck_status sck_onnx_prepare_assign(const DLTensor* target, const sck_onnx_index* index, const DLTensor* value,
                                   const sck_pool* pool, sck_prepared* prepared);
sck_status sck_tf_prepare_assign(const DLTensor* target, const sck_tf_index* index, const DLTensor* value,
                                 const sck_pool* pool, sck_prepared* prepared);
sck_status sck_prepare_fill_bytes(const DLTensor* target, const void* element, size_t element_bytes,
                                  const sck_pool* pool, sck_prepared* prepared);
sck_status sck_prepare_fill_scalar(const DLTensor* target, const void* value, DLDataType value_dtype,
                                   const sck_pool* pool, sck_prepared* prepared);

/* `input` and `output` point at element (0, 0, ...) of tensors with the shapes and strides that were prepared. An
 * assignment's input is its value, and a fill's may be null. Nothing is checked: the addresses from the lowest to the
 * highest written must not meet those from the lowest to the highest read, in an assignment too. */
static inline void sck_run(const sck_prepared* prepared, const void* input, void* output) {
  prepared->run(prepared->state, input, output);
}

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size,readability-identifier-naming) */

#endif
