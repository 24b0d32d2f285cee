#include "harness/backends/planning.h"

#include <algorithm>
#include <array>

namespace slicecheck::backends {
namespace {

static_assert(static_cast<int>(impl::Type::kHif8) == SLICECHECK_HIFLOAT8 &&
              static_cast<int>(impl::Subscript::Kind::kEllipsis) == SLICECHECK_ELLIPSIS);

impl::Status resolve_index(const slicecheck_call& call, impl::Region& region) {
  std::array<impl::Subscript, impl::kMaxOutputRank> storage;
  const auto end = std::ranges::transform(index_of(call), storage.begin(), to_subscript).out;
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
    case SLICECHECK_STABLEHLO:
      return impl::resolve_stablehlo(shape, lists, args.end_is_size != 0, region);
    default:
      return resolve_index(call, region);
  }
}

}  // namespace slicecheck::backends
