// A core's share of the tiles, and moving one between global memory and a buffer.
#pragma once

#include "kernel_operator.h"
#include "tiling_data.h"

namespace slicecheck::impl::ascend::device_code {

using Bytes = AscendC::LocalTensor<uint8_t>;

__aicore__ inline uint32_t round_to_blocks(uint32_t bytes) {
  return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
}

// This core's tiles in turn: `for (Tile tile(tiling); tile.next(tiling);)`.
class Tile {
 public:
  __aicore__ inline explicit Tile(const Tiling& tiling)
      : number_(tiling.tiles * AscendC::GetBlockIdx() / tiling.cores),
        end_(tiling.tiles * (AscendC::GetBlockIdx() + 1) / tiling.cores) {}

  __aicore__ inline bool next(const Tiling& tiling) {
    if (number_ == end_) return false;
    int64_t rest = number_++;
    rank_ = tiling.rank;
    for (int32_t axis = 0; axis < rank_; ++axis) {
      const int64_t side = tiling.tile[axis], pieces = (tiling.extent[axis] + side - 1) / side;
      first_[axis] = rest % pieces * side;
      rest /= pieces;
      const int64_t left = tiling.extent[axis] - first_[axis];
      count_[axis] = static_cast<uint32_t>(left < side ? left : side);
    }
    return true;
  }

  __aicore__ inline uint32_t count(int32_t axis) const { return count_[axis]; }

  // Where the route starts in global memory.
  __aicore__ inline int64_t offset_bytes(const Route& route) const {
    int64_t offset = route.offset_bytes;
    for (int32_t axis = 0; axis < rank_; ++axis) {
      const int64_t stride = route.global_stride_bytes[axis];
      offset += (first_[axis] + (route.ascending && stride < 0 ? count_[axis] - 1 : 0)) * stride;
    }
    return offset;
  }

 private:
  int64_t number_, end_;
  int32_t rank_ = 0;
  int64_t first_[kMaxAxes];
  uint32_t count_[kMaxAxes];
};

// One axis of a route, over one tile.
struct Leg {
  uint32_t count, local_stride_bytes;
  int64_t global_stride_bytes;
};

__aicore__ inline Leg leg_at(const Route& route, const Tile& tile, int32_t position) {
  const int32_t axis = route.order[position];
  const int64_t stride = route.global_stride_bytes[axis];
  return {tile.count(axis), route.local_stride_bytes[axis], route.ascending && stride < 0 ? -stride : stride};
}

// A call's rows, or a loop around them. Past the call's own axes it is a single step.
__aicore__ inline Leg call_leg(const Route& route, const Tile& tile, int32_t number) {
  return number < route.call_axes ? leg_at(route, tile, route.row_axes + number) : Leg{1, 0, 0};
}

template <bool kLoad>
__aicore__ inline AscendC::DataCopyExtParams copy_params(const Route& route, const Tile& tile) {
  uint32_t row_bytes = 1;
  for (int32_t position = 0; position < route.row_axes; ++position) {
    const Leg leg = leg_at(route, tile, position);
    row_bytes += (leg.count - 1) * leg.local_stride_bytes;
  }
  const Leg rows = call_leg(route, tile, 0);
  uint32_t global_gap = 0, local_gap = 0;
  if (rows.count > 1) {
    global_gap = static_cast<uint32_t>(rows.global_stride_bytes - row_bytes);
    if (route.transfer == Transfer::kPadded)
      local_gap = (rows.local_stride_bytes - round_to_blocks(row_bytes)) / kBlockBytes;
  }
  return {static_cast<uint16_t>(rows.count), row_bytes, kLoad ? global_gap : local_gap, kLoad ? local_gap : global_gap,
          0};
}

template <bool kLoad>
__aicore__ inline void copy_rows([[maybe_unused]] Transfer transfer, const AscendC::DataCopyExtParams& params,
                                 GM_ADDR address, const Bytes& local) {
  AscendC::GlobalTensor<uint8_t> global;
  global.SetGlobalBuffer(address);
  const AscendC::DataCopyPadExtParams<uint8_t> no_padding{false, 0, 0, 0};
#if __NPU_ARCH__ == 3510
  if (transfer == Transfer::kCompact) {
    if constexpr (kLoad) {
      AscendC::DataCopyPad<uint8_t, AscendC::PaddingMode::Compact>(local, global, params, no_padding);
    } else {
      AscendC::DataCopyPad<uint8_t, AscendC::PaddingMode::Compact>(global, local, params);
    }
    return;
  }
#endif
  if constexpr (kLoad) {
    AscendC::DataCopyPad(local, global, params, no_padding);
  } else {
    AscendC::DataCopyPad(global, local, params);
  }
}

// Makes one copy for each position along the axes that the call itself does not cover.
template <bool kLoad>
__aicore__ inline void copy_in_loops(const Tiling& tiling, const Tile& tile, GM_ADDR tensor, const Bytes& buffer) {
  const Route& route = kLoad ? tiling.load : tiling.store;
  const AscendC::DataCopyExtParams params = copy_params<kLoad>(route, tile);
  uint32_t at[kMaxAxes] = {};
  int64_t global = tile.offset_bytes(route);
  uint32_t local = 0;
  for (int32_t position = 0; position < route.axes;) {
    copy_rows<kLoad>(route.transfer, params, tensor + global, buffer[local]);
    if (!kLoad && tiling.serial) AscendC::PipeBarrier<PIPE_MTE3>();
    for (position = route.row_axes + route.call_axes; position < route.axes; ++position) {
      const Leg leg = leg_at(route, tile, position);
      if (++at[position] < leg.count) {
        global += leg.global_stride_bytes;
        local += leg.local_stride_bytes;
        break;
      }
      global -= (leg.count - 1) * leg.global_stride_bytes;
      local -= (leg.count - 1) * leg.local_stride_bytes;
      at[position] = 0;
    }
  }
}

#if __NPU_ARCH__ == 3510

template <bool kLoad>
__aicore__ inline void copy_in_loop_mode(const Tiling& tiling, const Tile& tile, GM_ADDR tensor, const Bytes& buffer) {
  const Route& route = kLoad ? tiling.load : tiling.store;
  const Leg inner = call_leg(route, tile, 1), outer = call_leg(route, tile, 2);
  const uint64_t inner_global = inner.global_stride_bytes, inner_local = inner.local_stride_bytes;
  const uint64_t outer_global = outer.global_stride_bytes, outer_local = outer.local_stride_bytes;
  const AscendC::LoopModeParams loops{inner.count,
                                      outer.count,
                                      kLoad ? inner_global : inner_local,
                                      kLoad ? inner_local : inner_global,
                                      kLoad ? outer_global : outer_local,
                                      kLoad ? outer_local : outer_global};
  const auto direction = kLoad ? AscendC::DataCopyMVType::OUT_TO_UB : AscendC::DataCopyMVType::UB_TO_OUT;
  AscendC::SetLoopModePara(loops, direction);
  copy_in_loops<kLoad>(tiling, tile, tensor, buffer);
  AscendC::ResetLoopModePara(direction);
}

template <class T>
__aicore__ inline void load_by_nddma(const Route& route, const Tile& tile, GM_ADDR tensor, const Bytes& buffer) {
  constexpr uint32_t kWidth = sizeof(T);
  AscendC::NdDmaParams<T, kNdDmaAxes> params{};
  for (int32_t position = 0; position < kNdDmaAxes; ++position) {
    Leg leg = position < route.axes ? leg_at(route, tile, position) : Leg{1, route.buffer_bytes, 0};
    if (position < route.axes && route.order[position] == 0) leg = {leg.count / kWidth, kWidth, kWidth};
    params.loopInfo.loopSize[position] = leg.count;
    params.loopInfo.loopSrcStride[position] = static_cast<uint64_t>(leg.global_stride_bytes) / kWidth;
    params.loopInfo.loopDstStride[position] = leg.local_stride_bytes / kWidth;
  }
  AscendC::GlobalTensor<T> global;
  global.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(tensor + tile.offset_bytes(route)));
  AscendC::DataCopy<T, kNdDmaAxes>(buffer.ReinterpretCast<T>(), global, params);
}

#endif

__aicore__ inline void load_tile(const Tiling& tiling, const Tile& tile, GM_ADDR x, const Bytes& buffer) {
#if __NPU_ARCH__ == 3510
  if (tiling.load.transfer == Transfer::kNdDma) {
    if (tiling.nddma_bytes == 1) load_by_nddma<uint8_t>(tiling.load, tile, x, buffer);
    if (tiling.nddma_bytes == 2) load_by_nddma<uint16_t>(tiling.load, tile, x, buffer);
    if (tiling.nddma_bytes == 4) load_by_nddma<uint32_t>(tiling.load, tile, x, buffer);
    if (tiling.nddma_bytes == 8) load_by_nddma<uint64_t>(tiling.load, tile, x, buffer);
    return;
  }
  if (tiling.load.call_axes > 1) return copy_in_loop_mode<true>(tiling, tile, x, buffer);
#endif
  copy_in_loops<true>(tiling, tile, x, buffer);
}

__aicore__ inline void store_tile(const Tiling& tiling, const Tile& tile, GM_ADDR y, const Bytes& buffer) {
#if __NPU_ARCH__ == 3510
  if (tiling.store.call_axes > 1) return copy_in_loop_mode<false>(tiling, tile, y, buffer);
#endif
  copy_in_loops<false>(tiling, tile, y, buffer);
}

}  // namespace slicecheck::impl::ascend::device_code
