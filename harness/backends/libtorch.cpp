// libtorch. A torch index goes to Tensor::index as it is. A translation arrives as a numpy index, and flip stands in
// for the negative steps and strides that libtorch lacks.
#include <ATen/Parallel.h>
#include <ATen/TensorIndexing.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>
#include <c10/util/Exception.h>
#include <torch/version.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "harness/backends/support.h"

namespace slicecheck::backends {
namespace {

using at::indexing::TensorIndex;

constexpr std::array kTypes{at::kBool,          at::kChar,        at::kShort,         at::kInt,
                            at::kLong,          at::kByte,        at::kUInt16,        at::kUInt32,
                            at::kUInt64,        at::kHalf,        at::kBFloat16,      at::kFloat,
                            at::kDouble,        at::kComplexHalf, at::kComplexFloat,  at::kComplexDouble,
                            at::kFloat8_e4m3fn, at::kFloat8_e5m2, at::kFloat8_e8m0fnu};

constexpr const char* kNoNegativeStrides = "a tensor cannot have a negative stride";

at::IntArrayRef array_ref(IntSpan span) { return {span.data(), span.size()}; }

bool has_negative_stride(const DLTensor& tensor) {
  return std::ranges::any_of(strides_of(tensor), [](int64_t stride) { return stride < 0; });
}

at::Tensor wrap(const slicecheck_call& call) {
  return at::from_blob(call.tensor.data, array_ref(shape_of(call.tensor)), array_ref(strides_of(call.tensor)),
                       kTypes.at(call.dtype));
}

// flip has no kernel for the 8-bit floats or complex32, so those go as integers of their width.
at::Tensor flip_any_dtype(const at::Tensor& tensor, at::IntArrayRef axes) {
  const at::ScalarType type = tensor.scalar_type();
  if (axes.empty()) return tensor;
  if (!at::isFloat8Type(type) && type != at::kComplexHalf) return tensor.flip(axes);
  return tensor.view(type == at::kComplexHalf ? at::kInt : at::kByte).flip(axes).view(type);
}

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

at::Tensor wrap_any_view(const slicecheck_call& call) {
  if (!has_negative_stride(call.tensor)) return wrap(call);
  at::DimVector strides(array_ref(strides_of(call.tensor))), backward;
  const IntSpan shape = shape_of(call.tensor);
  auto* lowest = static_cast<std::byte*>(call.tensor.data);
  for (int axis = 0; axis < call.tensor.ndim; ++axis) {
    if (strides[axis] >= 0) continue;
    if (std::ranges::count(shape, 0) == 0) lowest += (shape[axis] - 1) * strides[axis] * (call.tensor.dtype.bits / 8);
    strides[axis] = -strides[axis];
    backward.push_back(axis);
  }
  return flip_any_dtype(at::from_blob(lowest, array_ref(shape), strides, kTypes.at(call.dtype)), backward);
}

at::Tensor index_translated(const slicecheck_call& call) {
  at::Tensor tensor = wrap_any_view(call);
  at::DimVector backward;
  int64_t axis = 0;
  for (const slicecheck_item& item : index_of(call)) {
    if (item.kind == SLICECHECK_PICK) {
      tensor = tensor.select(axis, item.begin);
      continue;
    }
    if (item.kind == SLICECHECK_NEW_AXIS) {
      tensor = tensor.unsqueeze(axis);
    } else if (item.step < 0) {  // the same elements forwards, to be flipped at the end
      const int64_t first = item.has_begin != 0 ? item.begin : tensor.size(axis) - 1,
                    least = item.has_end != 0 ? item.end + 1 : 0;
      tensor = tensor.slice(axis, least + (first - least) % -item.step, first + 1, -item.step);
      backward.push_back(axis);
    } else if (item.has_begin != 0 || item.has_end != 0 || item.step != 1) {
      tensor = tensor.slice(axis, item.begin, item.has_end != 0 ? item.end : tensor.size(axis), item.step);
    }
    ++axis;
  }
  return flip_any_dtype(tensor, backward);
}

// It warns that complex32 is experimental, and when a cast drops an imaginary part.
class Silence : public c10::WarningHandler {
  void process(const c10::Warning& /*warning*/) override {}
};

template <class Body>
slicecheck_result catching(Body body) {
  static std::string message;
  static Silence silence;
  const c10::WarningUtils::WarningHandlerGuard quiet(&silence);
  try {
    return body();
  } catch (const c10::Error& error) {
    message = error.what_without_backtrace();
  } catch (const std::exception& error) {
    message = error.what();
  }
  return rejected(message.c_str());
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
