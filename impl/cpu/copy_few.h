// A few elements, by a plain loop that needs no job.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "impl/plan.h"

namespace slicecheck::impl::cpu {

// Returns body(std::integral_constant) for the width.
template <class Body>
[[gnu::always_inline]] inline auto with_width(int width_bytes, const Body& body) {
  if (width_bytes == 1) return body(std::integral_constant<int, 1>());
  if (width_bytes == 2) return body(std::integral_constant<int, 2>());
  if (width_bytes == 4) return body(std::integral_constant<int, 4>());
  if (width_bytes == 8) return body(std::integral_constant<int, 8>());
  return body(std::integral_constant<int, 16>());
}

inline bool has_few_elements(const Plan& plan) { return plan.elements <= 32 && (plan.rank == 1 || plan.rank == 2); }

template <int kWidth>
[[gnu::always_inline]] inline void copy_few(const Plan::Axis* axes, int rank, const std::byte* src, std::byte* dst) {
  const auto copy_row = [row = axes[rank - 1]](const std::byte* from, std::byte* to) {
    for (int64_t i = 0; i < row.extent; ++i)
      std::memcpy(to + i * row.dst_stride_bytes, from + i * row.src_stride_bytes, kWidth);
  };
  if (rank == 1) return copy_row(src, dst);
  const Plan::Axis rows = axes[0];
  for (int64_t i = 0; i < rows.extent; ++i) copy_row(src + i * rows.src_stride_bytes, dst + i * rows.dst_stride_bytes);
}

}  // namespace slicecheck::impl::cpu
