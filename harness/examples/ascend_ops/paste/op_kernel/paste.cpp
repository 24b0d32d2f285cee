// One core writes the value, a row at a time. The fault: it writes pairs, so an odd row spoils the element after it.
#include "kernel_operator.h"
#include "paste_tiling.h"

extern "C" __global__ __aicore__ void paste(GM_ADDR /*var*/, GM_ADDR update, GM_ADDR /*begin*/, GM_ADDR /*end*/,
                                            GM_ADDR /*strides*/, GM_ADDR /*axes*/, GM_ADDR var, GM_ADDR /*workspace*/,
                                            GM_ADDR tiling_address) {
  GET_TILING_DATA_WITH_STRUCT(PasteTiling, tiling, tiling_address);
  const auto* value = reinterpret_cast<const __gm__ int16_t*>(update);
  auto* target = reinterpret_cast<__gm__ int16_t*>(var);
  const int64_t count = tiling.counts[tiling.rank - 1], written = (count + 1) / 2 * 2;
  for (int64_t row = 0; row * count < tiling.elements; ++row) {
    int64_t first = tiling.first;
    for (int64_t axis = tiling.rank - 2, left = row; axis >= 0; left /= tiling.counts[axis--])
      first += left % tiling.counts[axis] * tiling.pitches[axis];
    for (int64_t i = 0; i < written && first + i < tiling.target_elements; ++i)
      target[first + i] = value[row * count + i % count];
  }
}
