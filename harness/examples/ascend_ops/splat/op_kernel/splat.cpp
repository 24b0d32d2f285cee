// The cores take shares in turn. The fault: where there are several, the last is written whole.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void splat(GM_ADDR /*sides*/, GM_ADDR number, GM_ADDR y, GM_ADDR /*workspace*/,
                                            GM_ADDR tiling_address) {
  using namespace AscendC;
  GET_TILING_DATA(tiling, tiling_address);
  const DTYPE_Y value = *reinterpret_cast<const __gm__ DTYPE_Y*>(number);
  auto* output = reinterpret_cast<__gm__ DTYPE_Y*>(y);
  for (int64_t first = GetBlockIdx() * tiling.share; first < tiling.elements; first += GetBlockNum() * tiling.share) {
    int64_t count = 0;
    if (TILING_KEY_IS(1)) count = tiling.elements;
    if (TILING_KEY_IS(2)) count = tiling.share;
    for (int64_t i = 0; i < count; ++i) output[first + i] = value;
  }
}
