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

inline at::Tensor wrap(const slicecheck_call& call) {
  return at::from_blob(call.tensor.data, array_ref(shape_of(call.tensor)), array_ref(strides_of(call.tensor)),
                       kTypes.at(call.dtype));
}

// flip has no kernel for the 8-bit floats or complex32, so those go as integers of their width.
inline at::Tensor flip_any_dtype(const at::Tensor& tensor, at::IntArrayRef axes) {
  const at::ScalarType type = tensor.scalar_type();
  if (axes.empty()) return tensor;
  if (!at::isFloat8Type(type) && type != at::kComplexHalf) return tensor.flip(axes);
  return tensor.view(type == at::kComplexHalf ? at::kInt : at::kByte).flip(axes).view(type);
}

inline at::Tensor wrap_any_view(const slicecheck_call& call) {
  if (!has_negative_stride(call.tensor)) return wrap(call);
  std::vector<int64_t> strides = array_ref(strides_of(call.tensor)).vec();
  at::DimVector backward;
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

// The elements of a translated index as a view. It runs forwards, and has yet to be flipped on the `backward` axes.
inline at::Tensor forward_view(at::Tensor tensor, const slicecheck_call& call, at::DimVector& backward) {
  int64_t axis = 0;
  for (const slicecheck_item& item : index_of(call)) {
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
