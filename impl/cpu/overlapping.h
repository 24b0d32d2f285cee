// A copy whose two sides may share memory. The result is as if the source were read whole before any write.
#pragma once

#include <cstdint>
#include <optional>

#include "impl/cpu/run.h"

namespace slicecheck::impl::cpu {

inline constexpr int64_t kStackScratchBytes = 16384;

// For a plan from plan_copy(). It allocates only if the overlap is kTangled and the source is above kStackScratchBytes.
// If that fails, it returns nothing and has written nothing.
std::optional<Paths> move(const Plan& plan, const void* src, void* dst, const Pool* pool = nullptr,
                          int64_t streaming_bytes = kStreamingBytes);

}  // namespace slicecheck::impl::cpu
