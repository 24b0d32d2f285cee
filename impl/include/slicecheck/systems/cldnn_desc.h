/* The C form of the descriptor in cldnn.h. It owns nothing that it points at. */
#ifndef SLICECHECK_SYSTEMS_CLDNN_DESC_H
#define SLICECHECK_SYSTEMS_CLDNN_DESC_H

/* NOLINTBEGIN(modernize-*): this header is C */
#include <stddef.h>
#include <stdint.h>

typedef struct slicecheck_cldnn_mask {
  const uint8_t* data; /* may be null if `size` is 0 */
  size_t size;
} slicecheck_cldnn_mask;

typedef struct slicecheck_cldnn_padding {
  int32_t lower[4], upper[4]; /* batch, feature, x, y */
  float filling_value;
} slicecheck_cldnn_padding;

typedef struct slicecheck_cldnn_strided_slice_desc {
  const char* id;
  const char *input, *begin_id, *end_id, *strides_id;
  slicecheck_cldnn_mask begin_mask, end_mask, new_axis_mask, shrink_axis_mask;
  slicecheck_cldnn_padding output_padding;
} slicecheck_cldnn_strided_slice_desc;
/* NOLINTEND(modernize-*) */

#endif
