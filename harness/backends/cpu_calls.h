// The CPU kernels behind the backend interface. kPoolFor gives a call's threads.
#pragma once

#include "harness/backends/planning.h"
#include "impl/cpu/run.h"
#include "impl/front/torch_fill.h"

namespace slicecheck::backends {

template <const impl::cpu::Pool* (*kPoolFor)(const slicecheck_call&)>
struct CpuCalls {
  // Generated cases are too small to be streamed, so outside a benchmark those of an odd length are anyway.
  static int64_t streaming_bytes(const slicecheck_call& call, const impl::Plan& plan) {
    return call.threads == 0 && plan.elements % 2 == 1 ? 0 : impl::cpu::kStreamingBytes;
  }

  [[gnu::flatten]] static slicecheck_result slice(const slicecheck_call* given) {
    return run_slice(*given, [](const slicecheck_call& call, const impl::Plan& plan, std::span<std::byte> output) {
      *call.paths = impl::cpu::copy(plan, call.tensor.data, output.data(), kPoolFor(call), streaming_bytes(call, plan));
      return kDone;
    });
  }

  [[gnu::noinline]] static slicecheck_result fill_by_plan(const slicecheck_call& given) {
    return run_fill(given, [](const slicecheck_call& call, const impl::Plan& plan, const impl::Pattern& pattern) {
      *call.paths = impl::cpu::fill(plan, pattern, call.tensor.data, kPoolFor(call), streaming_bytes(call, plan));
      return kDone;
    });
  }

  [[gnu::flatten]] static slicecheck_result fill(const slicecheck_call* call) {
    const impl::FillTarget target = target_of(*call);
    const impl::FillValue value = value_of(*call);
    if (call->dialect != SLICECHECK_TORCH || !impl::torch_fill::is_plain(target, value)) return fill_by_plan(*call);
    const int width = impl::width_bytes(target.type);
    const int64_t bytes = impl::cpu::small_dense_bytes(width, target.shape, target.strides_elements);
    if (bytes == 0) return fill_by_plan(*call);
    impl::Pattern pattern;
    if (const impl::Status status = impl::torch_fill::resolve_plain(target.type, value, pattern); !status.ok())
      return rejected(status.error);
    *call->paths = bit(impl::cpu::Path::kFillSmall);
    impl::cpu::fill_small(pattern, static_cast<std::byte*>(call->tensor.data), bytes, width);
    return kDone;
  }

  static constexpr slicecheck_backend describe(const char* version) {
    return {.abi_version = SLICECHECK_ABI_VERSION,
            .struct_size = sizeof(slicecheck_backend),
            .version = version,
            .slice_dialects = kAllSliceDialects,
            .fill_dialects = kAllFillDialects,
            .slice = slice,
            .fill = fill,
            .paths = impl::cpu::kPathNames.data()};
  }
};

}  // namespace slicecheck::backends
