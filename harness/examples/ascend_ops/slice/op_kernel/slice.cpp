// Each core takes every so many rows, a piece at a time.
#include "kernel_operator.h"
#include "slice_tiling.h"

constexpr int64_t kPieceElements = 2048;

template <bool kOneRow>
__global__ __aicore__ void slice(GM_ADDR x, GM_ADDR /*offsets*/, GM_ADDR /*size*/, GM_ADDR y, GM_ADDR /*workspace*/,
                                 GM_ADDR tiling_address) {
  using namespace AscendC;
  REGISTER_TILING_DEFAULT(SliceTiling);
  GET_TILING_DATA(tiling, tiling_address);
  GlobalTensor<DTYPE_X> input, output;
  input.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x));
  output.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(y));
  TPipe pipe;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 2, kPieceElements * sizeof(DTYPE_X));

  const int64_t length = tiling.counts[tiling.rank - 1];
  for (int64_t row = GetBlockIdx(); row < tiling.rows; row += GetBlockNum()) {
    int64_t first = tiling.first;
    for (int64_t axis = tiling.rank - 2, left = row; !kOneRow && axis >= 0; left /= tiling.counts[axis--])
      first += left % tiling.counts[axis] * tiling.pitches[axis];
    for (int64_t done = 0; done < length; done += kPieceElements) {
      const int64_t count = length - done < kPieceElements ? length - done : kPieceElements;
      const DataCopyExtParams piece{1, static_cast<uint32_t>(count * sizeof(DTYPE_X)), 0, 0, 0};
      LocalTensor<DTYPE_X> local = queue.AllocTensor<DTYPE_X>();
      DataCopyPad(local, input[first + done], piece, DataCopyPadExtParams<DTYPE_X>{});
      queue.EnQue(local);
      local = queue.DeQue<DTYPE_X>();
      DataCopyPad(output[row * length + done], local, piece);
      queue.FreeTensor(local);
    }
  }
}
