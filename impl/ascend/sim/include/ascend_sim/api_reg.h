// The 950's Reg:: calls: registers, masks, loads, stores, gathers and integer arithmetic.
//
// A call's first template parameter repeats its registers' element type, and may be left out.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "ascend_sim/api_language.h"
#include "ascend_sim/reg_calls.h"

#if __NPU_ARCH__ == 3510

namespace slicecheck::ascend_sim::detail {

template <class T>
constexpr Lane integer_lane() {
  static_assert(std::is_integral_v<T>, "the simulator's registers compute only in integers");
  return {sizeof(T), std::is_signed_v<T>};
}

template <class T, class Scalar>
Register broadcast(Scalar scalar) {
  const auto element = static_cast<T>(scalar);
  uint64_t bits = 0;
  std::memcpy(&bits, &element, sizeof(T));
  return make_series(sizeof(T), bits, 0);
}

inline uintptr_t number_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace slicecheck::ascend_sim::detail

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are the vendor's
#define __VEC_SCOPE__

namespace ASCEND_SIM_API {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };

namespace Reg {

struct DefaultType;

// Kernels cast references between element types, so each has the same layout.
template <class T>
struct RegTensor : sim::Register {
  static_assert(sizeof(T) <= 8, "a register takes elements of 1, 2, 4 and 8 bytes");
};

using MaskReg = sim::Mask;
using UnalignReg = sim::Carry;
using UnalignRegForLoad = sim::Carry;
using UnalignRegForStore = sim::Carry;

struct AddrReg {
  int64_t bytes = 0;
};

enum class MaskPattern : uint8_t { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF };
enum class IndexOrder : uint8_t { INCREASE_ORDER, DECREASE_ORDER };
enum class PostLiteral : uint8_t { POST_MODE_UPDATE };
enum class LoadDist : uint8_t { DIST_NORM };
enum class MemType : uint8_t { VEC_STORE, VEC_LOAD, VEC_ALL };

// The high digit is a lane's bytes, and the low one how many of them are stored.
enum class StoreDist : uint8_t {
  DIST_NORM = 0,
  DIST_NORM_B8 = 0x11,
  DIST_NORM_B16 = 0x22,
  DIST_NORM_B32 = 0x44,
  DIST_PACK_B16 = 0x21,
  DIST_PACK_B32 = 0x42,
  DIST_PACK_B64 = 0x84,
  DIST_PACK4_B32 = 0x41
};

template <class T, MaskPattern kPattern = MaskPattern::ALL>
MaskReg CreateMask() {
  constexpr int kAll = sim::kRegisterBytes / sizeof(T);
  constexpr std::array kCounts{kAll, 1, 2, 3, 4, 8, 16, 32, 64, 128, kAll, kAll, kAll / 2, kAll / 4, 0};
  constexpr int kStep = kPattern == MaskPattern::M3 ? 3 : kPattern == MaskPattern::M4 ? 4 : 1;
  return sim::make_mask(sizeof(T), kCounts[static_cast<size_t>(kPattern)], kStep);
}

template <class T>
MaskReg UpdateMask(uint32_t& left) {
  const uint32_t count = std::min<uint32_t>(left, sim::kRegisterBytes / sizeof(T));
  left -= count;
  return sim::make_mask(sizeof(T), count);
}

template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0, uint16_t index2 = 0,
                      uint32_t stride2 = 0, uint16_t index3 = 0, uint32_t stride3 = 0) {
  const uint32_t elements = index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
  return {int64_t{elements} * int64_t{sizeof(T)}};
}

// The simulator carries out loads and stores in order, and does not check that a barrier stands between them.
template <MemType kFrom, MemType kTo>
void LocalMemBar() {}

// Loads

template <class = DefaultType, LoadDist = LoadDist::DIST_NORM, class T, class U>
void LoadAlign(RegTensor<T>& dst, U* src, AddrReg offset = {}, ASCEND_SIM_SITE) {
  sim::load_aligned(site, dst, sim::number_of(src) + offset.bytes);
}

template <class, PostLiteral, LoadDist = LoadDist::DIST_NORM, class T, class U>
void LoadAlign(RegTensor<T>& dst, U*& src, int32_t step, ASCEND_SIM_SITE) {
  sim::load_aligned(site, dst, sim::number_of(src));
  src += step;
}

template <class T>
void LoadUnAlignPre(UnalignReg& carry, T* src, ASCEND_SIM_SITE) {
  sim::begin_unaligned_loads(site, carry, sim::number_of(src));
}

template <class = DefaultType, class T, class U>
void LoadUnAlign(RegTensor<T>& dst, UnalignReg& carry, U* src, ASCEND_SIM_SITE) {
  sim::load_unaligned(site, dst, carry, sim::number_of(src), sim::kRegisterBytes);
}

template <class = DefaultType, PostLiteral = PostLiteral::POST_MODE_UPDATE, class T, class U>
void LoadUnAlign(RegTensor<T>& dst, UnalignReg& carry, U*& src, uint32_t step, ASCEND_SIM_SITE) {
  sim::load_unaligned(site, dst, carry, sim::number_of(src), step * sizeof(U));
  src += step;
}

template <class = DefaultType, class U, class = DefaultType, class T, class Index>
void Gather(RegTensor<T>& dst, U* base, const RegTensor<Index>& indices, const MaskReg& mask, ASCEND_SIM_SITE) {
  static_assert(sizeof(T) == std::max<size_t>(sizeof(U), 2), "Gather widens bytes to 16 bits, and nothing else");
  static_assert(std::is_unsigned_v<Index> && (sizeof(Index) == sizeof(T) || (sizeof(Index) == 4 && sizeof(T) == 8)),
                "Gather takes unsigned indices as wide as its lanes, or uint32_t for lanes of 8 bytes");
  sim::gather_lanes(site, dst, sizeof(T), sim::number_of(base), sizeof(U), indices, sizeof(Index), mask);
}

// Stores

template <class = DefaultType, StoreDist kDist = StoreDist::DIST_NORM, class T, class U>
void StoreAlign(U* dst, const RegTensor<T>& src, AddrReg offset, const MaskReg& mask, ASCEND_SIM_SITE) {
  constexpr int kWidths = kDist == StoreDist::DIST_NORM ? sizeof(T) * 0x11 : static_cast<int>(kDist);
  sim::store_aligned(site, sim::number_of(dst) + offset.bytes, src, kWidths / 16, kWidths % 16, mask);
}

template <class = DefaultType, StoreDist kDist = StoreDist::DIST_NORM, class T, class U>
void StoreAlign(U* dst, const RegTensor<T>& src, const MaskReg& mask, ASCEND_SIM_SITE) {
  StoreAlign<T, kDist>(dst, src, AddrReg{}, mask, site);
}

template <class, PostLiteral, StoreDist kDist = StoreDist::DIST_NORM, class T, class U>
void StoreAlign(U*& dst, const RegTensor<T>& src, int32_t step, const MaskReg& mask, ASCEND_SIM_SITE) {
  StoreAlign<T, kDist>(dst, src, AddrReg{}, mask, site);
  dst += step;
}

template <class = DefaultType, PostLiteral = PostLiteral::POST_MODE_UPDATE, class T, class U>
void StoreUnAlign(U*& dst, const RegTensor<T>& src, UnalignReg& carry, uint32_t count, ASCEND_SIM_SITE) {
  sim::store_unaligned(site, sim::number_of(dst), src, carry, count * sizeof(U));
  dst += count;
}

template <class T, PostLiteral = PostLiteral::POST_MODE_UPDATE>
void StoreUnAlignPost(T*& dst, UnalignReg& carry, int32_t step, ASCEND_SIM_SITE) {
  sim::end_unaligned_stores(site, sim::number_of(dst), carry);
  dst += step;
}

// Moves

template <class = DefaultType, class T>
void Move(RegTensor<T>& dst, const RegTensor<T>& src) {
  dst = src;
}

template <class = DefaultType, class T>
void Move(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask, ASCEND_SIM_SITE) {
  sim::select({"Reg::Move", site}, sizeof(T), dst, src, dst, mask);
}

template <class = DefaultType, class T>
void Select(RegTensor<T>& dst, const RegTensor<T>& on, const RegTensor<T>& off, const MaskReg& mask, ASCEND_SIM_SITE) {
  sim::select({"Reg::Select", site}, sizeof(T), dst, on, off, mask);
}

template <class = DefaultType, class Scalar, class T>
void Duplicate(RegTensor<T>& dst, Scalar value) {
  dst = {sim::broadcast<T>(value)};
}

template <class = DefaultType, class Scalar, class T>
void Duplicate(RegTensor<T>& dst, Scalar value, const MaskReg& mask, ASCEND_SIM_SITE) {
  sim::select({"Reg::Duplicate", site}, sizeof(T), dst, sim::broadcast<T>(value), sim::broadcast<uint8_t>(0), mask);
}

// In decreasing order, `least` is in the last lane.
template <class = DefaultType, IndexOrder kOrder = IndexOrder::INCREASE_ORDER, class Scalar, class T>
void Arange(RegTensor<T>& dst, Scalar least) {
  constexpr int kWidth = sim::integer_lane<T>().width;
  constexpr bool kUp = kOrder == IndexOrder::INCREASE_ORDER;
  const uint64_t first = static_cast<uint64_t>(least) + (kUp ? 0 : sim::kRegisterBytes / kWidth - 1);
  dst = {sim::make_series(kWidth, first, kUp ? 1 : -1)};
}

// Arithmetic. Lanes that the mask leaves out become 0.

#define ASCEND_SIM_OF_REGISTERS(Name, operation)                                                                     \
  template <class = DefaultType, class T>                                                                            \
  void Name(RegTensor<T>& dst, const RegTensor<T>& a, const RegTensor<T>& b, const MaskReg& mask, ASCEND_SIM_SITE) { \
    sim::combine({"Reg::" #Name, site}, sim::Operation::operation, sim::integer_lane<T>(), dst, a, b, mask);         \
  }
#define ASCEND_SIM_WITH_SCALAR(Name, operation)                                                         \
  template <class = DefaultType, class Scalar, class T>                                                 \
  void Name(RegTensor<T>& dst, const RegTensor<T>& a, Scalar b, const MaskReg& mask, ASCEND_SIM_SITE) { \
    sim::combine({"Reg::" #Name, site}, sim::Operation::operation, sim::integer_lane<T>(), dst, a,      \
                 sim::broadcast<T>(b), mask);                                                           \
  }

ASCEND_SIM_OF_REGISTERS(Add, kAdd)
ASCEND_SIM_OF_REGISTERS(Sub, kSubtract)
ASCEND_SIM_OF_REGISTERS(Mul, kMultiply)
ASCEND_SIM_OF_REGISTERS(Div, kDivide)
ASCEND_SIM_OF_REGISTERS(Min, kMin)
ASCEND_SIM_OF_REGISTERS(Max, kMax)
ASCEND_SIM_OF_REGISTERS(And, kAnd)
ASCEND_SIM_OF_REGISTERS(Or, kOr)
ASCEND_SIM_WITH_SCALAR(Adds, kAdd)
ASCEND_SIM_WITH_SCALAR(Muls, kMultiply)
ASCEND_SIM_WITH_SCALAR(Mins, kMin)
ASCEND_SIM_WITH_SCALAR(Maxs, kMax)

#undef ASCEND_SIM_OF_REGISTERS
#undef ASCEND_SIM_WITH_SCALAR

template <class = DefaultType, CMPMODE kMode = CMPMODE::EQ, class T>
void Compare(MaskReg& dst, const RegTensor<T>& a, const RegTensor<T>& b, const MaskReg& mask, ASCEND_SIM_SITE) {
  sim::compare({"Reg::Compare", site}, static_cast<sim::Relation>(kMode), sim::integer_lane<T>(), dst, a, b, mask);
}

template <class = DefaultType, CMPMODE kMode = CMPMODE::EQ, class T, class Scalar>
void Compares(MaskReg& dst, const RegTensor<T>& a, Scalar b, const MaskReg& mask, ASCEND_SIM_SITE) {
  sim::compare({"Reg::Compares", site}, static_cast<sim::Relation>(kMode), sim::integer_lane<T>(), dst, a,
               sim::broadcast<T>(b), mask);
}

}  // namespace Reg

namespace MicroAPI = Reg;  // NOLINT(misc-unused-alias-decls): its older name, for kernels

}  // namespace ASCEND_SIM_API
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif
