/* A descriptor as a C program writes one. */
#include <slicecheck/systems/cldnn_desc.h>

slicecheck_cldnn_strided_slice_desc descriptor_from_c(void) {
  static const uint8_t kBegin[] = {1}, kEnd[] = {0, 1}, kShrink[] = {0, 0, 0, 1};
  const slicecheck_cldnn_strided_slice_desc desc = {
      .id = "slice",
      .input = "input",
      .begin_id = "begin",
      .end_id = "end",
      .strides_id = "strides",
      .begin_mask = {kBegin, 1},
      .end_mask = {kEnd, 2},
      .shrink_axis_mask = {kShrink, 4},
      .output_padding = {.lower = {1, 2, 3, 4}, .upper = {5, 6, 7, -8}, .filling_value = 1.5F}};
  return desc;
}
