// libtorch on trial. A torch index goes to Tensor::index as it is. A translation arrives as a numpy index,
// or for a gradient in tf.
#include <ATen/Parallel.h>
#include <ATen/TensorIndexing.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>
#include <torch/csrc/autograd/function.h>
#include <torch/version.h>

#include <algorithm>
#include <vector>

#include "harness/backends/libtorch/tensors.h"
#include "harness/backends/tf_items.h"

namespace slicecheck::backends {
namespace {

using at::indexing::TensorIndex;

bool is_native(const slicecheck_call& call) { return call.dialect == SLICECHECK_TORCH; }

bool lacks_strides(const slicecheck_call& call) {
  return is_native(call) &&
         (has_negative_stride(call.tensor) ||
          (call.value != nullptr && call.value_index == nullptr && has_negative_stride(*call.value)));
}

std::vector<TensorIndex> native_index(const slicecheck_slice_args& args) {
  const auto part = [](int32_t given, int64_t number) {
    return given != 0 ? std::optional<c10::SymInt>(number) : std::nullopt;
  };
  std::vector<TensorIndex> index;
  for (const slicecheck_item& item : std::span(args.index, args.index_size)) {
    if (item.kind == SLICECHECK_PICK) index.emplace_back(item.begin);
    if (item.kind == SLICECHECK_NEW_AXIS) index.emplace_back(at::indexing::None);
    if (item.kind == SLICECHECK_ELLIPSIS) index.emplace_back(at::indexing::Ellipsis);
    if (item.kind == SLICECHECK_RANGE) {
      index.emplace_back(at::indexing::Slice(part(item.has_begin, item.begin), part(item.has_end, item.end),
                                             part(item.has_step, item.step)));
    }
  }
  if (index.empty()) index.emplace_back(at::indexing::Ellipsis);  // the C++ call wants an item where Python takes ()
  return index;
}

at::Tensor sliced(const at::Tensor& tensor, const slicecheck_slice_args& args, bool native) {
  if (native) return tensor.index(native_index(args));
  at::DimVector backward;
  const at::Tensor view = forward_view(tensor, std::span(args.index, args.index_size), backward);
  return flip_any_dtype(view, backward);
}

slicecheck_result deliver(const slicecheck_call& call, const at::Tensor& result) {
  const auto dtype = static_cast<int32_t>(std::ranges::find(kTypes, result.scalar_type()) - kTypes.begin());
  void* output = call.make_output(&call, dtype, static_cast<int32_t>(result.dim()), result.sizes().data());
  if (output == nullptr) return kNoOutput;
  at::from_blob(output, result.sizes(), result.scalar_type()).copy_(result);
  return kDone;
}

slicecheck_result slice(const slicecheck_call* call) {
  if (lacks_strides(*call)) return unsupported(kNoNegativeStrides);
  return catching([&] { return deliver(*call, sliced(wrap_any_view(*call), *call->slice, is_native(*call))); });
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

// A target with a negative stride has been copied, so the result is an updated copy.
slicecheck_result assign_translated(const slicecheck_call& call) {
  const at::Tensor target = wrap_any_view(call);
  at::DimVector backward;
  at::Tensor view = forward_view(target, call, backward), value = wrap_any_view(*call.value, call.dtype);
  while (value.dim() > view.dim()) value = value.select(0, 0);
  if (call.value_index != nullptr) value = value.clone();
  view.copy_(flip_any_dtype(value.expand_as(view), backward));
  return has_negative_stride(call.tensor) ? deliver(call, target) : kDone;
}

slicecheck_result assign(const slicecheck_call* call) {
  if (lacks_strides(*call)) return unsupported(kNoNegativeStrides);
  return catching([&] {
    if (!is_native(*call)) return assign_translated(*call);
    at::Tensor target = wrap(*call);
    target.index_put_(native_index(*call->slice), call->value_index != nullptr
                                                      ? sliced(target, *call->value_index, true)
                                                      : wrap(*call->value, call->dtype));
    return kDone;
  });
}

// The engine takes only floats. For other dtypes, the graph that a float's slice has recorded is walked by hand.
at::Tensor backpropagate(const at::Tensor& input, const at::Tensor& view, at::Tensor value) {
  if (value.dtype() == input.dtype()) {
    view.backward(value);
    return input.grad();
  }
  for (auto node = view.grad_fn(); node && node->num_outputs() > 0; node = node->next_edge(0).function)
    value = (*node)({value}).front();
  return value;
}

slicecheck_result gradient(const slicecheck_call* call) {
  if (lacks_strides(*call)) return unsupported(kNoNegativeStrides);
  return catching([&] {
    const at::Tensor value = wrap_any_view(*call->value, call->dtype), bits = with_common_dtype(value);
    const at::ScalarType type = bits.is_floating_point() || bits.is_complex() ? bits.scalar_type() : at::kFloat;
    const at::Tensor input = at::empty(array_ref(shape_of(call->tensor)), type).requires_grad_();
    at::DimVector backward;
    const at::Tensor view = is_native(*call)
                                ? sliced(input, *call->slice, true)
                                : forward_view(input, items_of_tf(*call->slice, call->tensor.ndim), backward);
    // torch.autograd.grad checks this in Python. The engine would sum a larger value.
    if (view.sizes() != value.sizes()) return rejected("the value's shape is not the slice's");
    return deliver(*call, backpropagate(input, view, flip_any_dtype(bits, backward)).view(value.scalar_type()));
  });
}

// The steps follow NumPy, which is stricter than cat about empty parts, and than flip about rank 0.
at::Tensor after_step(const at::Tensor& tensor, const slicecheck_step& step, bool native) {
  const at::IntArrayRef numbers = array_ref(span_of(step.numbers));
  switch (step.kind) {
    case SLICECHECK_STEP_SLICE:
      return sliced(tensor, *step.slices, native);
    case SLICECHECK_STEP_CONCAT: {
      std::vector<at::Tensor> parts;
      for (const slicecheck_slice_args& args : std::span(step.slices, step.slice_count)) {
        parts.push_back(sliced(tensor, args, native));
        TORCH_CHECK(parts.back().dim() == parts.front().dim() && step.axis < parts.back().dim(), "the ranks are wrong");
      }
      return at::cat(parts, step.axis);
    }
    case SLICECHECK_STEP_PAD: {
      TORCH_CHECK(step.lower.size == tensor.dim() && step.upper.size == tensor.dim(), "the lists' lengths are wrong");
      at::DimVector sides;
      for (int32_t axis = step.lower.size - 1; axis >= 0; --axis)
        sides.append({step.lower.data[axis], step.upper.data[axis]});
      return at::constant_pad_nd(tensor, sides);
    }
    case SLICECHECK_STEP_TRANSPOSE:
      return tensor.permute(numbers);
    case SLICECHECK_STEP_FLIP:
      TORCH_CHECK(tensor.dim() > 0 || numbers.empty(), "it has no axis");
      return tensor.flip(numbers);
    case SLICECHECK_STEP_RESHAPE:
      return tensor.reshape(numbers);
    default:
      return tensor.expand(numbers);
  }
}

slicecheck_result chain(const slicecheck_call* call) {
  if (lacks_strides(*call)) return unsupported(kNoNegativeStrides);
  return catching([&] {
    at::Tensor tensor = with_common_dtype(wrap_any_view(*call));
    for (const slicecheck_step& step : std::span(call->steps, call->step_count))
      tensor = after_step(tensor, step, is_native(*call));
    return deliver(*call, tensor.view(kTypes.at(call->dtype)));
  });
}

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  at::set_num_threads(1);  // the harness's jobs fill the cores
  constexpr uint32_t kTorch = SLICECHECK_BIT(SLICECHECK_TORCH), kNumpy = SLICECHECK_BIT(SLICECHECK_NUMPY);
  static constexpr slicecheck_backend kBackend{.abi_version = SLICECHECK_ABI_VERSION,
                                               .struct_size = sizeof(slicecheck_backend),
                                               .version = TORCH_VERSION,
                                               .slice_dialects = kTorch,
                                               .fill_dialects = kTorch,
                                               .slice = slice,
                                               .fill = fill,
                                               .dtypes = SLICECHECK_BIT(SLICECHECK_HIFLOAT8) - 1,
                                               .translated_slice_dialects = kNumpy,
                                               .assign_dialects = kTorch,
                                               .gradient_dialects = kTorch,
                                               .chain_dialects = kTorch,
                                               .translated_assign_dialects = kNumpy,
                                               .translated_gradient_dialects = SLICECHECK_BIT(SLICECHECK_TF),
                                               .translated_chain_dialects = kNumpy,
                                               .assign = assign,
                                               .gradient = gradient,
                                               .chain = chain};
  return &kBackend;
}
