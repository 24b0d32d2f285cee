// Row kernels, compiled for each CPU target and chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/plan.h"

namespace slicecheck::impl::cpu {

// Handles `rows.extent` rows of `row.extent` elements. For a fill, `src` is the Pattern.
using Kernel = void (*)(const std::byte* src, std::byte* dst, Plan::Axis rows, Plan::Axis row);

// No kernel reads before the first or past the last element of a row, or writes between elements.
Kernel copy_kernel(int width_bytes, const Plan::Axis& row);
Kernel fill_kernel(int width_bytes, const Plan::Axis& row);

// The Highway target that the kernels run on, such as "AVX2".
const char* target_name();

}  // namespace slicecheck::impl::cpu
