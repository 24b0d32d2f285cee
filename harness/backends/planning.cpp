#include "harness/backends/planning.h"

#include <algorithm>
#include <array>

#include "impl/front/fill.h"
#include "impl/front/slice.h"

namespace slicecheck::backends {
namespace {

static_assert(static_cast<int>(impl::Type::kHif8) == SLICECHECK_HIFLOAT8 &&
              static_cast<int>(impl::Subscript::Kind::kEllipsis) == SLICECHECK_ELLIPSIS);

impl::Status resolve_index(const slicecheck_call& call, impl::Region& region) {
  std::array<impl::Subscript, impl::kMaxOutputRank> storage;
  const auto end = std::ranges::transform(index_of(call), storage.begin(), [](const slicecheck_item& item) {
                     return impl::Subscript{static_cast<impl::Subscript::Kind>(item.kind),
                                            item.has_begin != 0,
                                            item.has_end != 0,
                                            item.begin,
                                            item.end,
                                            item.step};
                   }).out;
  const auto resolve = call.dialect == SLICECHECK_TORCH ? impl::resolve_torch : impl::resolve_numpy;
  return resolve(shape_of(call.tensor), {storage.begin(), end}, region);
}

}  // namespace

impl::Status resolve_slice(const slicecheck_call& call, impl::Region& region) {
  const slicecheck_slice_args& args = *call.slice;
  const IntSpan shape = shape_of(call.tensor);
  const impl::Lists lists{span_of(args.begin), span_of(args.end), if_given(args.strides), if_given(args.axes),
                          args.index_bits == 32};
  const auto bits = [&] {
    const int64_t* mask = args.mask_bits;
    return impl::Masks<int64_t>{mask[0], mask[1], mask[2], mask[3], mask[4]};
  };
  const auto flags = [&] {
    const slicecheck_list* mask = args.mask_lists;
    return impl::Masks<IntSpan>{span_of(mask[0]), span_of(mask[1]), span_of(mask[2]), span_of(mask[3]),
                                span_of(mask[4])};
  };
  switch (call.dialect) {
    case SLICECHECK_TF:
      return impl::resolve_tf(shape, lists, bits(), region);
    case SLICECHECK_CANN:
      return impl::resolve_cann(shape, lists, bits(), region);
    case SLICECHECK_ONNX:
      return impl::resolve_onnx(static_cast<impl::Type>(call.dtype), shape, lists, region);
    case SLICECHECK_INFINITENSOR:
      return impl::resolve_infinitensor(shape, lists, region);
    case SLICECHECK_OPENVINO:
      return impl::resolve_openvino(shape, lists, flags(), region);
    case SLICECHECK_CLDNN:
      return impl::resolve_cldnn(shape, lists, flags(), region);
    case SLICECHECK_ACL:
      return impl::resolve_acl(shape, lists, bits(), region);
    default:
      return resolve_index(call, region);
  }
}

slicecheck_result run_slice(const slicecheck_call& call, SliceKernel kernel) {
  impl::Region region;
  if (const impl::Status status = resolve_slice(call, region); !status.ok()) return rejected(status.error);
  const bool padded = call.slice->padding_lower.given != 0;
  impl::PaddedBuffer buffer{};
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
  plan.dst_offset_bytes += buffer.offset_elements * width;
  return kernel(call, plan, {output, static_cast<size_t>(element_count(shape) * width)});
}

slicecheck_result run_fill(const slicecheck_call& call, FillKernel kernel) {
  const impl::FillTarget target{static_cast<impl::Type>(call.dtype), shape_of(call.tensor), strides_of(call.tensor)};
  const impl::FillValue value{static_cast<impl::Type>(call.fill->value_dtype), call.fill->value,
                              if_given(call.fill->value_shape)};
  const auto resolve = call.dialect == SLICECHECK_CANN ? impl::resolve_cann_fill : impl::resolve_torch_fill;
  impl::Pattern pattern;
  if (const impl::Status status = resolve(target, value, pattern); !status.ok()) return rejected(status.error);
  return kernel(call, impl::plan_fill(impl::width_bytes(target.type), target.shape, target.strides_elements), pattern);
}

}  // namespace slicecheck::backends
