// From a call to a plan, through the kernel library's front ends. The backends that run its kernels share this.
#pragma once

#include <cstddef>
#include <span>

#include "harness/backends/support.h"
#include "impl/plan.h"

namespace slicecheck::backends {

impl::Status resolve_slice(const slicecheck_call& call, impl::Region& region);

using SliceKernel = slicecheck_result (*)(const slicecheck_call& call, const impl::Plan& plan,
                                          std::span<std::byte> output);
using FillKernel = slicecheck_result (*)(const slicecheck_call& call, const impl::Plan& plan,
                                         const impl::Pattern& pattern);

// Each rejects the call, or plans it and gives the plan to the kernel.
slicecheck_result run_slice(const slicecheck_call& call, SliceKernel kernel);
slicecheck_result run_fill(const slicecheck_call& call, FillKernel kernel);

}  // namespace slicecheck::backends
