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

// Each rejects the call, or plans it and gives the plan to the kernel.
inline slicecheck_result run_slice(const slicecheck_call& call, SliceKernel kernel) {
  impl::Region region;
  const impl::Status resolved =
      call.dialect == SLICECHECK_NUMPY
          ? impl::resolve_subscripts(shape_of(call.tensor), index_of(call), -1, region, to_subscript)
          : resolve_slice(call, region);
  if (!resolved.ok()) return rejected(resolved.error);
  const bool padded = call.slice->padding_lower.given != 0;
  impl::PaddedBuffer buffer;
  if (padded) {
    const impl::Status status =
        impl::pad_cldnn(region, span_of(call.slice->padding_lower), span_of(call.slice->padding_upper), buffer);
    if (!status.ok()) return rejected(status.error);
  }
  const IntSpan shape = padded ? buffer.shape : region.output_shape();
  auto* output = static_cast<std::byte*>(make_output(call, shape));
  if (output == nullptr) return kNoOutput;

  const int width = impl::width_bytes(static_cast<impl::Type>(call.dtype));
  impl::Plan plan =
      impl::plan_slice(width, region, strides_of(call.tensor), padded ? buffer.strides_elements : IntSpan{});
  if (padded) plan.dst_offset_bytes += buffer.offset_elements * width;
  return kernel(
      call, plan,
      {output, static_cast<size_t>(padded ? element_count(shape) * width : plan.elements * plan.width_bytes)});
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
