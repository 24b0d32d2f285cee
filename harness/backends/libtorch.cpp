// libtorch on trial. A torch index goes to Tensor::index as it is. A translation arrives as a numpy index.
#include <ATen/Parallel.h>
#include <ATen/TensorIndexing.h>
#include <torch/version.h>

#include <algorithm>
#include <vector>

#include "harness/backends/libtorch/tensors.h"

namespace slicecheck::backends {
namespace {

using at::indexing::TensorIndex;

at::Tensor index_natively(const slicecheck_call& call) {
  const auto part = [](int32_t given, int64_t number) {
    return given != 0 ? std::optional<c10::SymInt>(number) : std::nullopt;
  };
  std::vector<TensorIndex> index;
  for (const slicecheck_item& item : index_of(call)) {
    if (item.kind == SLICECHECK_PICK) index.emplace_back(item.begin);
    if (item.kind == SLICECHECK_NEW_AXIS) index.emplace_back(at::indexing::None);
    if (item.kind == SLICECHECK_ELLIPSIS) index.emplace_back(at::indexing::Ellipsis);
    if (item.kind == SLICECHECK_RANGE) {
      index.emplace_back(at::indexing::Slice(part(item.has_begin, item.begin), part(item.has_end, item.end),
                                             part(item.has_step, item.step)));
    }
  }
  if (index.empty()) index.emplace_back(at::indexing::Ellipsis);  // the C++ call wants an item where Python takes ()
  return wrap(call).index(index);
}

at::Tensor index_translated(const slicecheck_call& call) {
  at::DimVector backward;
  const at::Tensor view = forward_view(wrap_any_view(call), call, backward);
  return flip_any_dtype(view, backward);
}

slicecheck_result slice(const slicecheck_call* call) {
  const bool native = call->dialect == SLICECHECK_TORCH;
  if (native && has_negative_stride(call->tensor)) return unsupported(kNoNegativeStrides);
  return catching([&] {
    const at::Tensor result = native ? index_natively(*call) : index_translated(*call);
    const auto dtype = static_cast<int32_t>(std::ranges::find(kTypes, result.scalar_type()) - kTypes.begin());
    void* output = call->make_output(call, dtype, static_cast<int32_t>(result.dim()), result.sizes().data());
    if (output == nullptr) return kNoOutput;
    at::from_blob(output, result.sizes(), result.scalar_type()).copy_(result);
    return kDone;
  });
}

slicecheck_result fill(const slicecheck_call* call) {
  const slicecheck_fill_args& args = *call->fill;
  if (args.value_dtype == SLICECHECK_HIFLOAT8) return unsupported("it lacks the dtype");
  if (has_negative_stride(call->tensor)) return unsupported(kNoNegativeStrides);
  return catching([&] {
    const at::Tensor value = at::from_blob(const_cast<void*>(args.value), {}, kTypes.at(args.value_dtype));
    if (args.value_shape.given != 0) {
      wrap(*call).fill_(value.expand(array_ref(span_of(args.value_shape))));
    } else {
      wrap(*call).fill_(value.item());
    }
    return kDone;
  });
}

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  at::set_num_threads(1);  // the harness's jobs fill the cores
  static constexpr slicecheck_backend kBackend{.abi_version = SLICECHECK_ABI_VERSION,
                                               .struct_size = sizeof(slicecheck_backend),
                                               .version = TORCH_VERSION,
                                               .slice_dialects = SLICECHECK_BIT(SLICECHECK_TORCH),
                                               .fill_dialects = SLICECHECK_BIT(SLICECHECK_TORCH),
                                               .slice = slice,
                                               .fill = fill,
                                               .dtypes = SLICECHECK_BIT(SLICECHECK_HIFLOAT8) - 1,
                                               .translated_slice_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY)};
  return &kBackend;
}
