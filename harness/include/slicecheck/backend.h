/* The interface between slicecheck and a kernel under test. Built-in backends and plug-ins both use it.
 *
 * A backend is a shared library that exports slicecheck_get_backend(). It is called from one thread of a worker
 * process. Later releases only append fields and enumerators, so a backend built against this header keeps working. */
#ifndef SLICECHECK_BACKEND_H
#define SLICECHECK_BACKEND_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this header is C */
#include <dlpack/dlpack.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SLICECHECK_ABI_VERSION 1

/* The set that holds one dialect or one dtype. Join sets with |. */
#define SLICECHECK_BIT(member) (UINT32_C(1) << (member))

enum slicecheck_dialect {
  SLICECHECK_NUMPY,
  SLICECHECK_TORCH,
  SLICECHECK_TF,
  SLICECHECK_CANN,
  SLICECHECK_ONNX,
  SLICECHECK_INFINITENSOR,
  SLICECHECK_OPENVINO,
  SLICECHECK_CLDNN,
  SLICECHECK_ACL,
  SLICECHECK_STABLEHLO,
  SLICECHECK_DIALECT_COUNT /* not a dialect; it grows in later releases */
};

enum slicecheck_dtype {
  SLICECHECK_BOOL,
  SLICECHECK_INT8,
  SLICECHECK_INT16,
  SLICECHECK_INT32,
  SLICECHECK_INT64,
  SLICECHECK_UINT8,
  SLICECHECK_UINT16,
  SLICECHECK_UINT32,
  SLICECHECK_UINT64,
  SLICECHECK_FLOAT16,
  SLICECHECK_BFLOAT16,
  SLICECHECK_FLOAT32,
  SLICECHECK_FLOAT64,
  SLICECHECK_COMPLEX32,
  SLICECHECK_COMPLEX64,
  SLICECHECK_COMPLEX128,
  SLICECHECK_FLOAT8_E4M3FN,
  SLICECHECK_FLOAT8_E5M2,
  SLICECHECK_FLOAT8_E8M0,
  SLICECHECK_HIFLOAT8
};

enum slicecheck_mask {
  SLICECHECK_BEGIN_MASK,
  SLICECHECK_END_MASK,
  SLICECHECK_ELLIPSIS_MASK,
  SLICECHECK_NEW_AXIS_MASK,
  SLICECHECK_SHRINK_AXIS_MASK
};

enum slicecheck_item_kind { SLICECHECK_RANGE, SLICECHECK_PICK, SLICECHECK_NEW_AXIS, SLICECHECK_ELLIPSIS };

enum slicecheck_status {
  SLICECHECK_DONE,
  SLICECHECK_REJECTED,    /* the call is invalid */
  SLICECHECK_UNSUPPORTED, /* the backend lacks this; never counted as a pass */
  /* For a backend that watches its own kernel, as a simulator does, and can take the next call. The verdicts are
   * out-of-bounds, crash and timeout. */
  SLICECHECK_OUT_OF_BOUNDS,
  SLICECHECK_CRASHED,
  SLICECHECK_HUNG,
  /* For shape inference: only the shape given to make_output is judged, whatever that returned. */
  SLICECHECK_SHAPE_ONLY,
  /* The call could not be tried for a reason outside the kernel, such as a device out of memory. The run is then
   * incomplete. */
  SLICECHECK_NOT_JUDGED
};

/* In such a shape, a dimension that the backend could not infer. */
#define SLICECHECK_UNKNOWN_SIDE INT64_MIN

typedef struct slicecheck_list {
  const int64_t* data;
  int32_t size;
  int32_t given; /* 0 if the case leaves an optional list out, which is not the same as an empty one */
} slicecheck_list;

/* One item of a numpy or torch index. A pick has its position in `begin`. An omitted step reads 1. */
typedef struct slicecheck_item {
  int32_t kind; /* slicecheck_item_kind */
  int32_t has_begin, has_end, has_step;
  int64_t begin, end, step;
} slicecheck_item;

/* A slice's arguments as the case gives them, unchecked. What the dialect lacks is zero. */
typedef struct slicecheck_slice_args {
  const slicecheck_item* index;
  int32_t index_size;
  int32_t index_bits;                        /* 32 if the case sets index_dtype to int32, otherwise 64 */
  slicecheck_list begin, end, strides, axes; /* in some dialects: starts, ends, steps */
  int64_t mask_bits[5];                      /* by slicecheck_mask: tf, cann, acl */
  slicecheck_list mask_lists[5];             /* by slicecheck_mask: openvino, cldnn */
  slicecheck_list padding_lower, padding_upper;
  double padding_fill;
  int32_t end_is_size; /* 1 in stablehlo's dynamic_slice, where `end` holds slice_sizes */
} slicecheck_slice_args;

typedef struct slicecheck_fill_args {
  int32_t value_dtype;         /* slicecheck_dtype */
  const void* value;           /* one element of value_dtype */
  slicecheck_list value_shape; /* given if the value is a tensor, whose elements all equal *value */
} slicecheck_fill_args;

enum slicecheck_step_kind {
  SLICECHECK_STEP_SLICE,
  SLICECHECK_STEP_CONCAT,
  SLICECHECK_STEP_PAD,
  SLICECHECK_STEP_TRANSPOSE,
  SLICECHECK_STEP_FLIP,
  SLICECHECK_STEP_RESHAPE,
  SLICECHECK_STEP_EXPAND
};

/* One step of a chain, unchecked, except that only `slices` can hold a negative number. What its kind lacks is zero. */
typedef struct slicecheck_step {
  int32_t kind; /* slicecheck_step_kind */
  int32_t slice_count;
  const slicecheck_slice_args* slices; /* a slice's one, or those that a concat joins along `axis` */
  int64_t axis;
  slicecheck_list numbers;      /* a transpose's order, a flip's axes, or the shape after a reshape or an expand */
  slicecheck_list lower, upper; /* a pad's */
} slicecheck_step;

/* What a call would cost on a device, by a simulator's model. */
typedef struct slicecheck_model {
  int32_t cores, busy_cores;
  uint64_t calls, read_bytes, written_bytes;
  double seconds;
} slicecheck_model;

/* A call that is checked and planned already: run(context, input, output) does its work again. */
typedef struct slicecheck_prepared {
  void (*run)(const void* context, const void* input, void* output);
  const void *context, *input;
  void* output;
} slicecheck_prepared;

/* It and all that it points at last until the backend returns. */
typedef struct slicecheck_call {
  uint32_t struct_size;
  int32_t dialect; /* slicecheck_dialect */
  int32_t dtype;   /* slicecheck_dtype */
  int32_t mode;    /* a position in the backend's `modes`, or 0 */
  /* The input of a slice or a chain, or the target of a fill or an assignment, in host memory. `data` points at element
   * (0, 0, ...) and is aligned to the element's size only. `strides` is always set. hifloat8, which DLPack lacks, is 8
   * bits of kDLOpaqueHandle. In a gradient it is the output's shape and dense strides, and `data` is null. */
  DLTensor tensor;
  const slicecheck_slice_args* slice; /* null in a fill and a chain; stablehlo's assignment has only `begin` */
  const slicecheck_fill_args* fill;   /* null but in a fill */
  /* A slice, gradient or chain calls this to state its output's dtype and shape, and writes the output row-major to the
   * memory that it returns, which starts dirty. So may an assignment that makes an updated copy of its target. With
   * output padding, the shape is the padded buffer's. If it returns null, return at once. */
  void* (*make_output)(const struct slicecheck_call* call, int32_t dtype, int32_t rank, const int64_t* shape);
  void* host;              /* the harness's own */
  int64_t offset_elements; /* of `tensor.data` in its buffer */
  uint64_t* paths;         /* the backend may set bit i, if the call takes entry i of its `paths` */
  slicecheck_model* model; /* the backend may fill this in */
  /* The call as a case in format 1, without `data` and `expect`. The text lasts until the backend returns. */
  const char* (*case_json)(const struct slicecheck_call* call);
  int32_t threads; /* in a benchmark, how many the call may use, its own among them; otherwise 0 */
  /* Of an assignment or a gradient, in the same form as `tensor`. With a `value_index` it is that part of the target
   * itself, or null if that index is not valid. */
  const DLTensor* value;
  int64_t value_offset_elements;            /* of `value->data` in its buffer */
  const slicecheck_slice_args* value_index; /* null if the case has none */
  const slicecheck_step* steps;             /* of a chain */
  int32_t step_count;
  /* 1 if the buffer of `tensor` has memory only for the pages that the call uses, and gets others as they are touched.
   * It starts on a page. A backend that reads all of it gets no more such calls. */
  int32_t sparse;
  /* Null but in a benchmark. If the backend fills it in, that is timed in place of the call. The tensors stay, and the
   * context must last until the next call. */
  slicecheck_prepared* prepared;
} slicecheck_call;

typedef struct slicecheck_result {
  int32_t status;      /* slicecheck_status */
  const char* message; /* why, or null; it must last until the next call. After a form feed, a stack may follow */
} slicecheck_result;

/* What a backend does not take. */
enum slicecheck_refusal {
  SLICECHECK_NO_NEGATIVE_STEPS = 1,
  SLICECHECK_NO_VIEWS = 2,
  SLICECHECK_NO_NEGATIVE_STRIDES = 4, /* of a view */
  SLICECHECK_NO_EMPTY = 8,            /* inputs and outputs with no element */
  SLICECHECK_NO_INVALID = 16,         /* calls that are not valid, for a kernel that leaves checking to its caller */
  SLICECHECK_NO_INT64_INDICES = 32,   /* bounds, steps and axes that int32 cannot hold */
  SLICECHECK_NO_DISPUTED = 64,        /* calls under a rule on which the dialect's own sources disagree */
  SLICECHECK_NO_NAN_PAYLOADS = 128,   /* keeps no case out: a NaN may come back as any NaN, such as a quiet one */
  SLICECHECK_NO_CONVERSIONS = 256,    /* fills whose value has another dtype than the target */
  SLICECHECK_NO_BROADCASTS = 512,     /* valid assignments whose value has another shape than the slice */
  SLICECHECK_NO_ALIASES = 1024,       /* assignments whose value is a part of the target */
  SLICECHECK_NO_HUGE = 2048           /* buffers above 2 GiB; no call is then `sparse` */
};

/* A case outside these never reaches the backend, and the generator keeps inside them. A zero sets no limit. */
typedef struct slicecheck_limits {
  int32_t min_rank, max_rank; /* of the input */
  int64_t max_elements;       /* of the input */
  int64_t max_step;           /* of either sign */
  uint32_t refusals;          /* slicecheck_refusal, joined with | */
  /* 1 if even a tiny call takes tens of microseconds: large cases then get a larger share. 2 if it takes tens of
   * milliseconds, as where each case is compiled: findings are then also made with few calls. */
  uint32_t slow_calls;
} slicecheck_limits;

typedef struct slicecheck_backend {
  uint32_t abi_version; /* SLICECHECK_ABI_VERSION */
  uint32_t struct_size; /* sizeof(slicecheck_backend) */
  const char* version;  /* for reports; may be null */
  /* The dialects whose own rules the backend applies. It gets their cases as they are, invalid ones too. */
  uint32_t slice_dialects, fill_dialects;
  slicecheck_result (*slice)(const slicecheck_call* call);
  slicecheck_result (*fill)(const slicecheck_call* call);
  uint32_t dtypes; /* 0 for all */
  /* The dialects into which valid cases of the others are translated; 0 for those above. A translation into numpy has
   * an item for every axis, no ellipsis, and bounds that are open or inside their axis. */
  uint32_t translated_slice_dialects, translated_fill_dialects;
  const char* const* modes; /* up to 32 ways to run a case, then null; or null for one way */
  const char* const* paths; /* up to 64 ways through the kernel, for reports to count, then null; or null */
  const char* load_error;   /* why the backend cannot start, or null */
  void (*unload)(void);     /* optional; called after the last call, unless the worker ends by a crash or a hang */
  slicecheck_limits limits;
  const slicecheck_limits* mode_limits; /* further limits, one for each of `modes`; or null */
  /* For a kernel that counts on its allocator. Each buffer starts on a multiple of the alignment, a power of two, and
   * the kernel may touch `padding_bytes` past its end, and on to the next such multiple. Each is at most 4096. */
  uint32_t alignment_bytes, padding_bytes;
  /* As for slice and fill. */
  uint32_t assign_dialects, gradient_dialects, chain_dialects;
  uint32_t translated_assign_dialects, translated_gradient_dialects, translated_chain_dialects;
  slicecheck_result (*assign)(const slicecheck_call* call);
  slicecheck_result (*gradient)(const slicecheck_call* call);
  slicecheck_result (*chain)(const slicecheck_call* call);
} slicecheck_backend;

/* Returns a description that lasts as long as the library, or null if the backend cannot start. */
__attribute__((visibility("default"))) const slicecheck_backend* slicecheck_get_backend(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
