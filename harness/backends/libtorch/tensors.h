// From a call to libtorch's tensors. flip stands in for the negative steps and strides that libtorch lacks.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>
#include <c10/util/Exception.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "harness/backends/support.h"

namespace slicecheck::backends {

inline constexpr std::array kTypes{at::kBool,          at::kChar,        at::kShort,         at::kInt,
                                   at::kLong,          at::kByte,        at::kUInt16,        at::kUInt32,
                                   at::kUInt64,        at::kHalf,        at::kBFloat16,      at::kFloat,
                                   at::kDouble,        at::kComplexHalf, at::kComplexFloat,  at::kComplexDouble,
                                   at::kFloat8_e4m3fn, at::kFloat8_e5m2, at::kFloat8_e8m0fnu};

inline constexpr const char* kNoNegativeStrides = "a tensor cannot have a negative stride";

inline at::IntArrayRef array_ref(IntSpan span) { return {span.data(), span.size()}; }

inline bool has_negative_stride(const DLTensor& tensor) {
  return std::ranges::any_of(strides_of(tensor), [](int64_t stride) { return stride < 0; });
}

inline at::Tensor wrap(const DLTensor& tensor, int32_t dtype) {
  return at::from_blob(tensor.data, array_ref(shape_of(tensor)), array_ref(strides_of(tensor)), kTypes.at(dtype));
}
inline at::Tensor wrap(const slicecheck_call& call) { return wrap(call.tensor, call.dtype); }

// Many functions have no kernel for the 8-bit floats or complex32, so those go as integers of their width.
inline at::Tensor with_common_dtype(const at::Tensor& tensor) {
  const at::ScalarType type = tensor.scalar_type();
  return at::isFloat8Type(type) ? tensor.view(at::kByte) : type == at::kComplexHalf ? tensor.view(at::kInt) : tensor;
}

inline at::Tensor flip_any_dtype(const at::Tensor& tensor, at::IntArrayRef axes) {
  if (axes.empty()) return tensor;
  const at::Tensor flipped = with_common_dtype(tensor).flip(axes);
  return flipped.dtype() == tensor.dtype() ? flipped : flipped.view(tensor.scalar_type());
}

inline at::Tensor wrap_any_view(const DLTensor& tensor, int32_t dtype) {
  if (!has_negative_stride(tensor)) return wrap(tensor, dtype);
  std::vector<int64_t> strides = array_ref(strides_of(tensor)).vec();
  at::DimVector backward;
  const IntSpan shape = shape_of(tensor);
  auto* lowest = static_cast<std::byte*>(tensor.data);
  for (int axis = 0; axis < tensor.ndim; ++axis) {
    if (strides[axis] >= 0) continue;
    if (std::ranges::count(shape, 0) == 0) lowest += (shape[axis] - 1) * strides[axis] * (tensor.dtype.bits / 8);
    strides[axis] = -strides[axis];
    backward.push_back(axis);
  }
  return flip_any_dtype(at::from_blob(lowest, array_ref(shape), strides, kTypes.at(dtype)), backward);
}
inline at::Tensor wrap_any_view(const slicecheck_call& call) { return wrap_any_view(call.tensor, call.dtype); }

// The elements of a translated index as a view. It runs forwards, and has yet to be flipped on the `backward` axes.
inline at::Tensor forward_view(at::Tensor tensor, std::span<const slicecheck_item> index, at::DimVector& backward) {
  int64_t axis = 0;
  for (const slicecheck_item& item : index) {
    if (item.kind == SLICECHECK_PICK) {
      tensor = tensor.select(axis, item.begin);
      continue;
    }
    if (item.kind == SLICECHECK_NEW_AXIS) {
      tensor = tensor.unsqueeze(axis);
    } else if (item.step < 0) {
      const int64_t first = item.has_begin != 0 ? item.begin : tensor.size(axis) - 1,
                    least = item.has_end != 0 ? item.end + 1 : 0;
      tensor = tensor.slice(axis, least + (first - least) % -item.step, first + 1, -item.step);
      backward.push_back(axis);
    } else if (item.has_begin != 0 || item.has_end != 0 || item.step != 1) {
      tensor = tensor.slice(axis, item.begin, item.has_end != 0 ? item.end : tensor.size(axis), item.step);
    }
    ++axis;
  }
  return tensor;
}

inline at::Tensor forward_view(const at::Tensor& tensor, const slicecheck_call& call, at::DimVector& backward) {
  return forward_view(tensor, index_of(call), backward);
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

}  // namespace slicecheck::backends
