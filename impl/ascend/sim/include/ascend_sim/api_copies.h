// DataCopy, DataCopyPad and InitOutput, with the 950's compact rows, NDDMA and loop mode.
#pragma once

#include <bit>
#include <cstring>
#include <type_traits>

#include "ascend_sim/api_tensors.h"

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
namespace ASCEND_SIM_API {

struct DataCopyParams {
  DataCopyParams() = default;
  DataCopyParams(uint16_t rows, uint16_t row_blocks, uint16_t src_gap, uint16_t dst_gap)
      : blockCount(rows), blockLen(row_blocks), srcStride(src_gap), dstStride(dst_gap) {}

  uint16_t blockCount = 1, blockLen = 0, srcStride = 0, dstStride = 0;

  friend sim::BlockCopy copy_of(const DataCopyParams& p) {
    return {p.blockCount, p.blockLen, p.srcStride, p.dstStride};
  }
};

struct DataCopyExtParams {
  using Gap = std::conditional_t<__NPU_ARCH__ == 3510, int64_t, uint32_t>;

  DataCopyExtParams() = default;
  DataCopyExtParams(uint16_t rows, uint32_t row_bytes, Gap src_gap, Gap dst_gap, uint32_t reserved)
      : blockCount(rows), blockLen(row_bytes), srcStride(src_gap), dstStride(dst_gap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Gap srcStride = 0, dstStride = 0;
  uint32_t rsv = 0;

  friend sim::ByteCopy copy_of(const DataCopyExtParams& p, bool compact) {
    return {p.blockCount, p.blockLen, p.srcStride, p.dstStride, p.rsv, compact};
  }
};

template <class T>
struct DataCopyPadExtParams {
  static_assert(sizeof(T) <= 8, "DataCopyPad takes elements of 1, 2, 4 and 8 bytes");

  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(bool has_value, uint8_t left, uint8_t right, T value)
      : isPad(has_value), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  T paddingValue{};

  friend sim::Padding padding_of(const DataCopyPadExtParams& p) {
    sim::Padding padding{p.isPad, p.leftPadding, p.rightPadding, {}};
    std::memcpy(padding.value.data(), &p.paddingValue, sizeof(T));
    return padding;
  }
};

struct DataCopyPadParams {
  DataCopyPadParams() = default;
  DataCopyPadParams(bool has_value, uint8_t left, uint8_t right, uint64_t bits)
      : isPad(has_value), leftPadding(left), rightPadding(right), paddingValue(bits) {}

  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  uint64_t paddingValue = 0;
};

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count, ASCEND_SIM_SITE) {
  sim::copy_elements(site, sim::Direction::kIn, place_of(dst), place_of(src), sizeof(T), count);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCEND_SIM_SITE) {
  sim::copy_elements(site, sim::Direction::kOut, place_of(src), place_of(dst), sizeof(T), count);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCEND_SIM_SITE) {
  sim::copy_within(site, place_of(dst), place_of(src), {1, static_cast<int64_t>(count * sizeof(T) / 32), 0, 0});
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params, ASCEND_SIM_SITE) {
  sim::copy_blocks(site, sim::Direction::kIn, place_of(dst), place_of(src), sizeof(T), copy_of(params));
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, ASCEND_SIM_SITE) {
  sim::copy_blocks(site, sim::Direction::kOut, place_of(src), place_of(dst), sizeof(T), copy_of(params));
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, ASCEND_SIM_SITE) {
  sim::copy_within(site, place_of(dst), place_of(src), copy_of(params));
}

// With DataCopyPad, the lengths and gaps of DataCopyParams count as those of DataCopyExtParams do.
template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& p,
                 const DataCopyPadParams& padding, ASCEND_SIM_SITE) {
  sim::copy_bytes_in(site, place_of(dst), place_of(src), sizeof(T),
                     {p.blockCount, p.blockLen, p.srcStride, p.dstStride, 0, false},
                     {padding.isPad, padding.leftPadding, padding.rightPadding,
                      std::bit_cast<std::array<uint8_t, 8>>(padding.paddingValue)});
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& p, ASCEND_SIM_SITE) {
  sim::copy_bytes_out(site, place_of(dst), place_of(src), sizeof(T),
                      {p.blockCount, p.blockLen, p.srcStride, p.dstStride, 0, false});
}

template <class T>
void InitOutput(GlobalTensor<T> dst, uint32_t count, T value = T{}, ASCEND_SIM_SITE) {
  sim::fill_global(site, place_of(dst), &value, sizeof(T), count);
}

#if __NPU_ARCH__ == 2201

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<T>& padding, ASCEND_SIM_SITE) {
  sim::copy_bytes_in(site, place_of(dst), place_of(src), sizeof(T), copy_of(params, false), padding_of(padding));
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                 ASCEND_SIM_SITE) {
  sim::copy_bytes_out(site, place_of(dst), place_of(src), sizeof(T), copy_of(params, false));
}

#else

enum class PaddingMode : uint8_t { Normal, Compact };

template <class T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<T>& padding, ASCEND_SIM_SITE) {
  sim::copy_bytes_in(site, place_of(dst), place_of(src), sizeof(T), copy_of(params, kMode == PaddingMode::Compact),
                     padding_of(padding));
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                 ASCEND_SIM_SITE) {
  sim::copy_bytes_out(site, place_of(dst), place_of(src), sizeof(T), copy_of(params, kMode == PaddingMode::Compact));
}

template <uint8_t kRank>
struct NdDmaLoopInfo {
  static_assert(kRank >= 1 && kRank <= 5, "NDDMA takes 1 to 5 axes");

  uint64_t loopSrcStride[kRank] = {};
  uint32_t loopDstStride[kRank] = {};
  uint32_t loopSize[kRank] = {};
  uint8_t loopLpSize[kRank] = {};
  uint8_t loopRpSize[kRank] = {};
};

template <class T, uint8_t kRank>
struct NdDmaParams {
  NdDmaLoopInfo<kRank> loopInfo;
  T constantValue;
};

// A padding that is set here holds for every axis, in place of those of NdDmaLoopInfo.
struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;
  bool ascOptimize = false;
};

inline constexpr NdDmaConfig kDefaultNdDmaConfig;

// Their older names.
using MultiCopyConfig = NdDmaConfig;
template <uint8_t kRank>
using MultiCopyLoopInfo = NdDmaLoopInfo<kRank>;
template <class T, uint8_t kRank>
using MultiCopyParams = NdDmaParams<T, kRank>;

inline void NdDmaDci(ASCEND_SIM_SITE) { sim::drop_nddma_cache(site); }

template <class T, uint8_t kRank, const NdDmaConfig& kConfig = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const NdDmaParams<T, kRank>& params,
              ASCEND_SIM_SITE) {
  static_assert(sizeof(T) <= 8, "NDDMA takes elements of 1, 2, 4 and 8 bytes");
  static_assert(!kConfig.ascOptimize, "ascOptimize is reserved");
  constexpr uint16_t kLeft = kConfig.loopLpSize, kRight = kConfig.loopRpSize;
  const NdDmaLoopInfo<kRank>& info = params.loopInfo;
  sim::NdDma copy{kRank, {}, {}, {}, kConfig.isNearestValueMode, {}};
  std::memcpy(copy.padding_value.data(), &params.constantValue, sizeof(T));
  for (int axis = 0; axis < kRank; ++axis) {
    copy.loops[axis] = {info.loopSize[axis], info.loopSrcStride[axis], info.loopDstStride[axis]};
    copy.left_padding[axis] = kLeft == NdDmaConfig::unsetPad ? info.loopLpSize[axis] : kLeft;
    copy.right_padding[axis] = kRight == NdDmaConfig::unsetPad ? info.loopRpSize[axis] : kRight;
  }
  sim::copy_nddma(site, place_of(dst), place_of(src), sizeof(T), copy);
}

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
  LoopModeParams() = default;
  LoopModeParams(uint32_t inner, uint32_t outer, uint64_t inner_src, uint64_t inner_dst, uint64_t outer_src,
                 uint64_t outer_dst)
      : loop1Size(inner),
        loop2Size(outer),
        loop1SrcStride(inner_src),
        loop1DstStride(inner_dst),
        loop2SrcStride(outer_src),
        loop2DstStride(outer_dst) {}

  uint32_t loop1Size = 0, loop2Size = 0;
  uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

inline void SetLoopModePara(const LoopModeParams& p, DataCopyMVType type, ASCEND_SIM_SITE) {
  sim::set_loop_mode(site, static_cast<sim::Direction>(type), {p.loop1Size, p.loop1SrcStride, p.loop1DstStride},
                     {p.loop2Size, p.loop2SrcStride, p.loop2DstStride});
}

inline void ResetLoopModePara(DataCopyMVType type, ASCEND_SIM_SITE) {
  sim::reset_loop_mode(site, static_cast<sim::Direction>(type));
}

#endif

}  // namespace ASCEND_SIM_API
// NOLINTEND(readability-identifier-naming)
