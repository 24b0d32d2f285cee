// The 950's vector functions: asc_vf_call, and SIMT threads, which run one after another.
#pragma once

#include <limits>
#include <type_traits>
#include <vector>

#include "ascend_sim/api_language.h"

#if __NPU_ARCH__ == 3510

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are the vendor's
#define __simt_vf__
#define __simt_callee__
#define __simd_vf__
#define __simd_callee__
#define __launch_bounds__(threads)
#define LAUNCH_BOUND(threads)

struct dim3 {
  constexpr dim3(uint32_t along_x = 1, uint32_t along_y = 1, uint32_t along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}

  uint32_t x, y, z;
};

namespace cce {
using ::dim3;
}

constexpr uint32_t __umulhi(uint32_t a, uint32_t b) { return static_cast<uint32_t>(uint64_t{a} * b >> 32U); }

// One set for the process, since kernels read them very often: only one thread may run SIMT functions at a time.
inline constinit dim3 threadIdx, blockDim, blockIdx, gridDim;

namespace slicecheck::ascend_sim::detail {

// Takes the caller's place too, which cannot come after a pack of arguments.
struct Threads {
  Threads(dim3 along, Site caller = Site::current()) : counts(along), site(caller) {}

  dim3 counts;
  Site site;
};

template <class T>
uintptr_t address_in(const T& argument) {
  if constexpr (std::is_pointer_v<T>) return reinterpret_cast<uintptr_t>(argument);
  return 0;
}

template <class... Arguments>
inline constexpr bool kHasThreads = (kOneOf<Arguments, dim3, Threads> || ...);

}  // namespace slicecheck::ascend_sim::detail

template <auto kFunction, class... Arguments>
void asc_vf_call(slicecheck::ascend_sim::detail::Threads threads, Arguments... arguments) {
  namespace sim = slicecheck::ascend_sim::detail;
  const dim3 counts = threads.counts;
  const std::vector<uint8_t> before =
      sim::begin_threads(threads.site, {counts.x, counts.y, counts.z}, {sim::address_in(arguments)...});
  blockDim = counts;
  blockIdx = {static_cast<uint32_t>(sim::core_index()), 0, 0};
  gridDim = {static_cast<uint32_t>(sim::core_count())};
  dim3& thread = threadIdx;
  for (uint32_t z = 0; z < counts.z; ++z) {
    for (uint32_t y = 0; y < counts.y; ++y) {
      thread = {0, y, z};
      for (uint32_t x = 0; x < counts.x; ++x) {
        thread.x = x;
        kFunction(arguments...);
      }
    }
  }
  sim::end_threads(threads.site, {sim::address_in(arguments)...}, before);
}

// A function of Reg:: calls, which runs once.
template <auto kFunction, class... Arguments>
  requires(!slicecheck::ascend_sim::detail::kHasThreads<Arguments...>)
void asc_vf_call(Arguments... arguments) {
  kFunction(arguments...);
}

namespace ASCEND_SIM_API::Simt {

using Dim3 = dim3;

template <auto kFunction, class... Arguments>
void VF_CALL(sim::Threads threads, Arguments... arguments) {
  asc_vf_call<kFunction>(threads, arguments...);
}

template <int kAxis = 0>
uint32_t GetThreadIdx() {
  return kAxis == 0 ? threadIdx.x : kAxis == 1 ? threadIdx.y : threadIdx.z;
}

template <int kAxis = 0>
uint32_t GetThreadNum() {
  return kAxis == 0 ? blockDim.x : kAxis == 1 ? blockDim.y : blockDim.z;
}

// The sum wraps, so a dividend with its top bit set can give a wrong quotient.
template <class T>
T UintDiv(T dividend, T magic, T shift) {
  static_assert(sim::kOneOf<T, uint32_t, uint64_t>, "UintDiv takes uint32_t and uint64_t");
  using Wide = std::conditional_t<sizeof(T) == 4, uint64_t, __uint128_t>;
  return (static_cast<T>(Wide{dividend} * magic >> std::numeric_limits<T>::digits) + dividend) >> shift;
}

}  // namespace ASCEND_SIM_API::Simt
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif
