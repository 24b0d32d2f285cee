#include "harness/backends/planning.h"

#include <algorithm>
#include <array>

namespace slicecheck::backends {
namespace {

static_assert(static_cast<int>(impl::Type::kHif8) == SLICECHECK_HIFLOAT8 &&
              static_cast<int>(impl::Subscript::Kind::kEllipsis) == SLICECHECK_ELLIPSIS);

impl::Status resolve_index(int32_t dialect, const slicecheck_slice_args& args, IntSpan shape, impl::Region& region) {
  std::array<impl::Subscript, impl::kMaxOutputRank> storage;
  if (args.index_size > std::ssize(storage)) return {"the index is too long"};
  const auto end = std::transform(args.index, args.index + args.index_size, storage.begin(), to_subscript);
  const auto resolve = dialect == SLICECHECK_TORCH ? impl::resolve_torch : impl::resolve_numpy;
  return resolve(shape, {storage.begin(), end}, region);
}

}  // namespace

impl::Status resolve_slice(const slicecheck_call& call, const slicecheck_slice_args& args, IntSpan shape,
                           impl::Region& region) {
  const impl::Lists lists = lists_of(args);
  const auto flags = [&] {
    const slicecheck_list* mask = args.mask_lists;
    return impl::Masks<IntSpan>{span_of(mask[0]), span_of(mask[1]), span_of(mask[2]), span_of(mask[3]),
                                span_of(mask[4])};
  };
  switch (call.dialect) {
    case SLICECHECK_TF:
      return impl::resolve_tf(shape, lists, mask_bits_of(args), region);
    case SLICECHECK_CANN:
      return impl::resolve_cann(shape, lists, mask_bits_of(args), region);
    case SLICECHECK_ONNX:
      return impl::resolve_onnx(static_cast<impl::Type>(call.dtype), shape, lists, region);
    case SLICECHECK_INFINITENSOR:
      return impl::resolve_infinitensor(shape, lists, region);
    case SLICECHECK_OPENVINO:
      return impl::resolve_openvino(shape, lists, flags(), region);
    case SLICECHECK_CLDNN:
      return impl::resolve_cldnn(shape, lists, flags(), region);
    case SLICECHECK_ACL:
      return impl::resolve_acl(shape, lists, mask_bits_of(args), region);
    case SLICECHECK_STABLEHLO:
      return impl::resolve_stablehlo(shape, lists, args.end_is_size != 0, region);
    default:
      return resolve_index(call.dialect, args, shape, region);
  }
}

slicecheck_result run_padded_slice(const slicecheck_call& call, const impl::Region& region, SliceKernel kernel) {
  impl::PaddedBuffer buffer;
  const impl::Status status =
      impl::pad_cldnn(region, span_of(call.slice->padding_lower), span_of(call.slice->padding_upper), buffer);
  if (!status.ok()) return rejected(status.error);
  auto* output = static_cast<std::byte*>(make_output(call, buffer.shape));
  if (output == nullptr) return kNoOutput;
  const int width = call.tensor.dtype.bits / 8;
  impl::Plan plan = impl::plan_slice(width, region, strides_of(call.tensor), buffer.strides_elements);
  plan.dst_offset_bytes += buffer.offset_elements * width;
  return kernel(call, plan, {output, static_cast<size_t>(element_count(buffer.shape) * width)});
}

}  // namespace slicecheck::backends
