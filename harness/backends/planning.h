// From a call to a plan, through the kernel library's front ends. The backends that run its kernels share this.
#pragma once

#include <cstddef>
#include <span>

#include "harness/backends/support.h"
#include "impl/front/fill.h"
#include "impl/front/subscripts.h"
#include "impl/plan.h"

namespace slicecheck::backends {

inline constexpr auto to_subscript = [](const slicecheck_item& item) {
  return impl::Subscript{static_cast<impl::Subscript::Kind>(item.kind),
                         item.has_begin != 0,
                         item.has_end != 0,
                         item.begin,
                         item.end,
                         item.step};
};

inline impl::Lists lists_of(const slicecheck_slice_args& args) {
  return {span_of(args.begin), span_of(args.end), if_given(args.strides), if_given(args.axes), args.index_bits == 32};
}

inline impl::Masks<int64_t> mask_bits_of(const slicecheck_slice_args& args) {
  const int64_t* mask = args.mask_bits;
  return {mask[0], mask[1], mask[2], mask[3], mask[4]};
}

// Any slice of any shape, in the call's dialect and dtype.
impl::Status resolve_slice(const slicecheck_call& call, const slicecheck_slice_args& args, IntSpan shape,
                           impl::Region& region);

inline impl::Status resolve_slice(const slicecheck_call& call, impl::Region& region) {
  return resolve_slice(call, *call.slice, shape_of(call.tensor), region);
}

using SliceKernel = slicecheck_result (*)(const slicecheck_call& call, const impl::Plan& plan,
                                          std::span<std::byte> output);
using FillKernel = slicecheck_result (*)(const slicecheck_call& call, const impl::Plan& plan,
                                         const impl::Pattern& pattern);

// For a clDNN output that lies inside a larger buffer.
slicecheck_result run_padded_slice(const slicecheck_call& call, const impl::Region& region, SliceKernel kernel);

// Each rejects the call, or plans it and gives the plan to the kernel.
inline slicecheck_result run_slice(const slicecheck_call& call, SliceKernel kernel) {
  impl::Region region;
  const impl::Status resolved =
      call.dialect == SLICECHECK_NUMPY
          ? impl::resolve_subscripts(shape_of(call.tensor), index_of(call), -1, region, to_subscript)
          : resolve_slice(call, region);
  if (!resolved.ok()) return rejected(resolved.error);
  if (call.slice->padding_lower.given != 0) return run_padded_slice(call, region, kernel);
  auto* output = static_cast<std::byte*>(make_output(call, region.output_shape()));
  if (output == nullptr) return kNoOutput;
  const impl::Plan plan = impl::plan_slice(call.tensor.dtype.bits / 8, region, strides_of(call.tensor));
  return kernel(call, plan, {output, static_cast<size_t>(plan.elements * plan.width_bytes)});
}

inline impl::FillTarget target_of(const slicecheck_call& call) {
  return {static_cast<impl::Type>(call.dtype), shape_of(call.tensor), strides_of(call.tensor)};
}

inline impl::FillValue value_of(const slicecheck_call& call) {
  return {static_cast<impl::Type>(call.fill->value_dtype), call.fill->value, if_given(call.fill->value_shape)};
}

inline slicecheck_result run_fill(const slicecheck_call& call, FillKernel kernel) {
  const impl::FillTarget target = target_of(call);
  const impl::FillValue value = value_of(call);
  const auto resolve = call.dialect == SLICECHECK_CANN ? impl::resolve_cann_fill : impl::resolve_torch_fill;
  impl::Pattern pattern;
  if (const impl::Status status = resolve(target, value, pattern); !status.ok()) return rejected(status.error);
  return kernel(call, impl::plan_fill(impl::width_bytes(target.type), target.shape, target.strides_elements), pattern);
}

}  // namespace slicecheck::backends
