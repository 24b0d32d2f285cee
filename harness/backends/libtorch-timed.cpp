// libtorch by its fastest routes, for `bench`. A program that uses libtorch has its tensors already, so wrapping the
// harness's memory is done once and kept. Autograd is off.
#include <ATen/Parallel.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/index_select.h>
#include <c10/core/InferenceMode.h>
#include <torch/version.h>

#include <cstring>

#include "harness/backends/libtorch/tensors.h"
#include "harness/backends/tf_items.h"

namespace slicecheck::backends {
namespace {

// flip makes a new tensor, which then has to be copied. index_select writes to the output, along one axis only.
enum Mode : uint8_t { kIndexSelect, kPlain };
constexpr std::array<const char*, 3> kModes{"index_select", "plain", nullptr};
constexpr const char* kNotOneAxis = "index_select is for one backward axis";

bool wraps(const at::Tensor& tensor, const void* data, at::IntArrayRef shape, at::ScalarType type) {
  return tensor.defined() && tensor.data_ptr() == data && tensor.sizes() == shape && tensor.scalar_type() == type;
}

const at::Tensor& keep(at::Tensor& kept, const slicecheck_call& call, const DLTensor& tensor) {
  if (!wraps(kept, tensor.data, array_ref(shape_of(tensor)), kTypes.at(call.dtype)) ||
      kept.strides() != array_ref(strides_of(tensor))) {
    at::set_num_threads(std::max(call.threads, 1));
    kept = wrap(tensor, call.dtype);
  }
  return kept;
}

const at::Tensor& kept_input(const slicecheck_call& call) {
  static at::Tensor input;
  return keep(input, call, call.tensor);
}

slicecheck_result slice(const slicecheck_call* call) {
  return catching([&] {
    const c10::InferenceMode inference;
    at::DimVector backward;
    const at::Tensor view =
        forward_view(has_negative_stride(call->tensor) ? wrap_any_view(*call) : kept_input(*call), *call, backward);
    if (call->mode == kIndexSelect && backward.size() != 1) return unsupported(kNotOneAxis);
    void* memory = make_output(*call, {view.sizes().data(), view.sizes().size()});
    if (memory == nullptr) return kNoOutput;
    static at::Tensor output;
    if (!wraps(output, memory, view.sizes(), view.scalar_type()))
      output = at::from_blob(memory, view.sizes(), view.scalar_type());
    if (call->mode == kPlain) {
      output.copy_(flip_any_dtype(view, backward));
      return kDone;
    }
    try {
      at::index_select_out(output, view, backward[0], at::arange(view.size(backward[0]) - 1, -1, -1, at::kLong));
    } catch (const c10::NotImplementedError&) {
      return unsupported("index_select lacks the dtype");
    }
    return kDone;
  });
}

slicecheck_result fill(const slicecheck_call* call) {
  const slicecheck_fill_args& args = *call->fill;
  if (call->mode == kIndexSelect) return unsupported(kNotOneAxis);
  if (args.value_dtype == SLICECHECK_HIFLOAT8) return unsupported("it lacks the dtype");
  if (has_negative_stride(call->tensor)) return unsupported(kNoNegativeStrides);
  return catching([&] {
    const c10::InferenceMode inference;
    static std::array<std::byte, 16> bytes;
    static at::Tensor tensor;
    static at::Scalar scalar;
    const at::ScalarType type = kTypes.at(args.value_dtype);
    if (!wraps(tensor, bytes.data(), {}, type) || std::memcmp(bytes.data(), args.value, at::elementSize(type)) != 0) {
      std::memcpy(bytes.data(), args.value, at::elementSize(type));
      tensor = at::from_blob(bytes.data(), {}, type);
      scalar = tensor.item();
    }
    if (args.value_shape.given != 0) {
      kept_input(*call).fill_(tensor);
    } else {
      kept_input(*call).fill_(scalar);
    }
    return kDone;
  });
}

// libtorch leaves an overlap undefined, so a part of the target is cloned first.
void write_value(const slicecheck_call& call, const at::Tensor& target, std::span<const slicecheck_item> index) {
  static at::Tensor kept;
  at::DimVector backward;
  const at::Tensor view = forward_view(target, index, backward);
  at::Tensor value =
      has_negative_stride(*call.value) ? wrap_any_view(*call.value, call.dtype) : keep(kept, call, *call.value);
  while (value.dim() > view.dim()) value = value.select(0, 0);
  if (call.value_index != nullptr) value = value.clone();
  view.copy_(backward.empty() ? value : flip_any_dtype(value.expand_as(view), backward));
}

slicecheck_result assign(const slicecheck_call* call) {
  if (call->mode == kIndexSelect) return unsupported(kNotOneAxis);
  if (has_negative_stride(call->tensor)) return unsupported(kNoNegativeStrides);
  return catching([&] {
    const c10::InferenceMode inference;
    write_value(*call, kept_input(*call), index_of(*call));
    return kDone;
  });
}

// As autograd does it, but into an existing output.
slicecheck_result gradient(const slicecheck_call* call) {
  if (call->mode == kIndexSelect) return unsupported(kNotOneAxis);
  return catching([&] {
    const c10::InferenceMode inference;
    static at::Tensor kept;
    DLTensor output = call->tensor;
    output.data = make_output(*call, shape_of(output));
    if (output.data == nullptr) return kNoOutput;
    with_common_dtype(keep(kept, *call, output)).zero_();
    write_value(*call, kept, items_of_tf(*call->slice, output.ndim));
    return kDone;
  });
}

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  static constexpr slicecheck_backend kBackend{.abi_version = SLICECHECK_ABI_VERSION,
                                               .struct_size = sizeof(slicecheck_backend),
                                               .version = TORCH_VERSION,
                                               .slice = slice,
                                               .fill = fill,
                                               .dtypes = SLICECHECK_BIT(SLICECHECK_HIFLOAT8) - 1,
                                               .translated_slice_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY),
                                               .translated_fill_dialects = SLICECHECK_BIT(SLICECHECK_TORCH),
                                               .modes = kModes.data(),
                                               .translated_assign_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY),
                                               .translated_gradient_dialects = SLICECHECK_BIT(SLICECHECK_TF),
                                               .assign = assign,
                                               .gradient = gradient};
  return &kBackend;
}
