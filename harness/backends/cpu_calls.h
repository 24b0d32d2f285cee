// The CPU kernels behind the backend interface. kPoolFor gives a call's threads.
#pragma once

#include <array>
#include <optional>
#include <utility>

#include "harness/backends/planning.h"
#include "harness/backends/writing.h"
#include "impl/cpu/overlapping.h"
#include "impl/front/torch_fill.h"

namespace slicecheck::backends {

template <const impl::cpu::Pool* (*kPoolFor)(const slicecheck_call&)>
struct CpuCalls {
  // Generated cases are too small to be streamed, so outside a benchmark those of an odd length are anyway.
  static int64_t streaming_bytes(const slicecheck_call& call, const impl::Plan& plan) {
    return call.threads == 0 && plan.elements % 2 == 1 ? 0 : impl::cpu::kStreamingBytes;
  }

  [[gnu::flatten]] static slicecheck_result slice(const slicecheck_call* given) {
    return run_slice(*given, [](const slicecheck_call& call, const impl::Plan& plan,
                                std::span<std::byte> output) __attribute__((always_inline)) {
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

  // With the type known, the checks and the conversion fold to a few instructions.
  template <impl::Type kType>
  [[gnu::flatten]] static slicecheck_result fill_as(const slicecheck_call* call) {
    const impl::FillTarget target{kType, shape_of(call->tensor), strides_of(call->tensor)};
    const impl::FillValue value = value_of(*call);
    if (call->dialect != SLICECHECK_TORCH || !impl::torch_fill::is_plain(target, value)) return fill_by_plan(*call);
    const int64_t bytes =
        impl::cpu::small_dense_bytes(impl::width_bytes(kType), target.shape, target.strides_elements, kPoolFor(*call));
    impl::Pattern pattern;
    if (bytes == 0 || !impl::torch_fill::resolve_plain(kType, value, pattern).ok()) return fill_by_plan(*call);
    *call->paths = bit(impl::cpu::Path::kFillSmall);
    impl::cpu::fill_small(pattern, static_cast<std::byte*>(call->tensor.data), bytes, impl::width_bytes(kType));
    return kDone;
  }

  static slicecheck_result fill(const slicecheck_call* call) {
    static constexpr auto kByType = []<size_t... kTypes>(std::index_sequence<kTypes...>) {
      return std::array{fill_as<static_cast<impl::Type>(kTypes)>...};
    }(std::make_index_sequence<static_cast<size_t>(impl::Type::kHif8) + 1>());
    return kByType[call->dtype](call);
  }

  static slicecheck_result copy(const slicecheck_call& call, const impl::Plan& plan, const Hull& src, const Hull& dst) {
    *call.paths |= impl::cpu::copy(plan, src.begin + src.lead_bytes, dst.begin + dst.lead_bytes, kPoolFor(call),
                                   streaming_bytes(call, plan));
    return kDone;
  }

  static slicecheck_result fill_hull(const slicecheck_call& call, const impl::Plan& plan, const impl::Pattern& pattern,
                                     const Hull& dst) {
    *call.paths |=
        impl::cpu::fill(plan, pattern, dst.begin + dst.lead_bytes, kPoolFor(call), streaming_bytes(call, plan));
    return kDone;
  }

  static slicecheck_result move(const slicecheck_call& call, const impl::Plan& plan, const Hull& src, const Hull& dst) {
    const std::optional<impl::cpu::Paths> paths = impl::cpu::move(
        plan, src.begin + src.lead_bytes, dst.begin + dst.lead_bytes, kPoolFor(call), streaming_bytes(call, plan));
    *call.paths |= paths.value_or(0);
    return paths ? kDone : kNoScratch;
  }

  static constexpr Kernels kKernels{copy, fill_hull, move};

  static constexpr slicecheck_backend describe(const char* version, const char* const* paths) {
    return with_writing<kKernels>({.abi_version = SLICECHECK_ABI_VERSION,
                                   .struct_size = sizeof(slicecheck_backend),
                                   .version = version,
                                   .slice_dialects = kAllSliceDialects,
                                   .fill_dialects = kAllFillDialects,
                                   .slice = slice,
                                   .fill = fill,
                                   .paths = paths});
  }
};

}  // namespace slicecheck::backends
