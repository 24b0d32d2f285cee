// Two cores clear half each, meet, and share out the value. The fault: of an odd output, one element is not cleared.
#include "kernel_operator.h"
#include "spread_tiling.h"

extern "C" __global__ __aicore__ void spread(GM_ADDR /*shape*/, GM_ADDR /*offsets*/, GM_ADDR dy, GM_ADDR dx,
                                             GM_ADDR /*workspace*/, GM_ADDR tiling_address) {
  using namespace AscendC;
  GET_TILING_DATA_WITH_STRUCT(SpreadTiling, tiling, tiling_address);
  const TPipe pipe;
  const auto* value = reinterpret_cast<const __gm__ int32_t*>(dy);
  auto* output = reinterpret_cast<__gm__ int32_t*>(dx);
  const int64_t share = tiling.elements / 2, cleared = GetBlockIdx() * share;
  GlobalTensor<int32_t> own;
  own.SetGlobalBuffer(output + cleared);
  InitOutput(own, Std::min(share, tiling.elements - cleared), 0);
  SyncAll();
  for (int64_t i = GetBlockIdx(); i < tiling.value_elements; i += 2) {
    int64_t at = tiling.first;
    for (int64_t axis = tiling.rank - 1, left = i; axis >= 0; left /= tiling.counts[axis--])
      at += left % tiling.counts[axis] * tiling.pitches[axis];
    output[at] = value[i];
  }
}
