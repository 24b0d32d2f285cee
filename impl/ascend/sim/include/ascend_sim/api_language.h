// What the vendor's compiler adds to C++: qualifiers and the core's own number.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascend_sim/api_numbers.h"
#include "ascend_sim/calls.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are the vendor's

// Code for the two chips can share a program, because the API of each has an inline namespace of its own.
#if __NPU_ARCH__ == 2201
#define ASCEND_SIM_API AscendC::inline dav_2201
#elif __NPU_ARCH__ == 3510
#define ASCEND_SIM_API AscendC::inline dav_3510
#else
#error "Compile with -D__NPU_ARCH__=2201 for Atlas A2, or 3510 for Ascend 950"
#endif

#define ASCEND_SIM_SITE ::slicecheck::ascend_sim::detail::Site site = ::slicecheck::ascend_sim::detail::Site::current()

#define __global__
#define __vector__
#define __aicore__
#define __gm__
#define __ubuf__
#define __local_mem__
#define GM_ADDR __gm__ uint8_t*  // NOLINT(bugprone-macro-parentheses)
#define KERNEL_TASK_TYPE_DEFAULT(type)

// Every core is a vector core. These follow an `if`.
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)

namespace ASCEND_SIM_API {

namespace sim = ::slicecheck::ascend_sim::detail;

inline int64_t GetBlockIdx() { return sim::core_index(); }
inline int64_t GetBlockNum() { return sim::core_count(); }

}  // namespace ASCEND_SIM_API

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
