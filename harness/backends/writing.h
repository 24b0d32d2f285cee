// Assignments, gradients and chains, as a series of a backend's own copies and fills.
#pragma once

#include <cstddef>
#include <memory>

#include "harness/backends/support.h"
#include "impl/plan.h"

namespace slicecheck::backends {

// Each runs one plan that has elements, on host buffers, and adds to the call's paths. A plan's offsets count from the
// end of a hull's lead. The destination may have any positive strides, and what the plan does not write must be kept.
// A copy's two hulls are apart or else the same, and then a device should hold them as one buffer.
struct Kernels {
  slicecheck_result (*copy)(const slicecheck_call& call, const impl::Plan& plan, const Hull& src, const Hull& dst);
  slicecheck_result (*fill)(const slicecheck_call& call, const impl::Plan& plan, const impl::Pattern& pattern,
                            const Hull& dst);
  // Optional: a copy whose sides may overlap. Without it, such a value goes through scratch memory in two copies.
  decltype(copy) move = nullptr;
};

slicecheck_result run_assign(const slicecheck_call& call, const Kernels& kernels);
slicecheck_result run_gradient(const slicecheck_call& call, const Kernels& kernels);
slicecheck_result run_chain(const slicecheck_call& call, const Kernels& kernels);

// The backend, with all three operations in all their dialects.
template <const Kernels& kKernels>
constexpr slicecheck_backend with_writing(slicecheck_backend backend) {
  backend.assign_dialects = kAllAssignDialects;
  backend.gradient_dialects = kAllGradientDialects;
  backend.chain_dialects = kAllSliceDialects;
  backend.assign = [](const slicecheck_call* call) { return run_assign(*call, kKernels); };
  backend.gradient = [](const slicecheck_call* call) { return run_gradient(*call, kKernels); };
  backend.chain = [](const slicecheck_call* call) { return run_chain(*call, kKernels); };
  return backend;
}

inline constexpr slicecheck_result kNoScratch{SLICECHECK_NOT_JUDGED, "there is too little memory for a temporary"};

// Memory between two kernels. Outside a benchmark it starts dirty, as an output does. Null if there is none.
using Scratch = std::unique_ptr<uint8_t[]>;  // NOLINT(modernize-avoid-c-arrays)
Scratch make_scratch(const slicecheck_call& call, size_t bytes);

// Each runs its kernel, unless there is nothing to write.
slicecheck_result copy_view(const slicecheck_call& call, const Kernels& kernels, const Hull& src,
                            const impl::View& from, const Hull& dst, const impl::View& to);
slicecheck_result fill_with_zeros(const slicecheck_call& call, const Kernels& kernels, const Hull& dense);

}  // namespace slicecheck::backends
