// The host's side of crop_kernel.asc, as a plug-in. Put your own kernel and tiling in its place.
#include <slicecheck/ascend.h>

#include "crop_kernel.asc"

namespace sim = slicecheck::ascend_sim;

static slicecheck_result launch(const sim::Slice& slice) {
  const sim::Slice::Axis rows = slice.axes[0], columns = slice.axes[1];

  const int64_t pitch_bytes = columns.size * slice.width_bytes;
  const CropTiling tiling{rows.count, columns.count * slice.width_bytes,
                          rows.first * pitch_bytes + columns.first * slice.width_bytes, pitch_bytes};
  slice.device.launch(slice.device.chip().cores, crop, slice.x, slice.y, tiling);
  return {SLICECHECK_DONE, nullptr};
}

const slicecheck_backend* slicecheck_get_backend() {
  return sim::slice_backend<launch>(
      __NPU_ARCH__ == 3510 ? sim::kAscend950 : sim::kAtlasA2,
      {.min_rank = 2, .max_rank = 2, .max_step = 1, .refusals = SLICECHECK_NO_NEGATIVE_STEPS});
}
