// From a call to Eigen's types. Eigen has no dialect, so every case arrives translated: a slice as a numpy index, a
// fill as torch's, a gradient as tf's.
#pragma once

#include <algorithm>
#include <array>
#include <complex>
#include <unsupported/Eigen/CXX11/Tensor>
#include <vector>

#include "harness/backends/support.h"

namespace slicecheck::backends::eigen {

inline constexpr int kMaxRank = 8;
inline constexpr const char* kNoViews = "an Eigen tensor has no strides";
inline constexpr const char* kDeepRank = "the rank is above 8";

template <class T, int kRank>
using Map = Eigen::TensorMap<Eigen::Tensor<T, kRank, Eigen::RowMajor>>;

inline bool is_dense(const DLTensor& tensor) {
  int64_t pitch = 1;
  for (int axis = tensor.ndim - 1; axis >= 0; pitch *= tensor.shape[axis--]) {
    if (tensor.shape[axis] > 1 && tensor.strides[axis] != pitch) return std::ranges::count(shape_of(tensor), 0) > 0;
  }
  return true;
}

// A tensor of a lower rank, such as 0, gets leading axes of size 1.
template <class T, int kRank>
struct Slice {
  using Sizes = Eigen::DSizes<Eigen::Index, kRank>;
  Sizes shape, start, stop, step;
  std::span<const slicecheck_item> index;
  int lead;

  Slice(IntSpan input, std::span<const slicecheck_item> items)
      : index(items), lead(kRank - static_cast<int>(input.size())) {
    int axis = 0;
    for (; axis < lead; ++axis) shape[axis] = stop[axis] = step[axis] = 1;
    for (const slicecheck_item& item : index) {
      if (item.kind == SLICECHECK_NEW_AXIS) continue;
      const int64_t size = shape[axis] = input[axis - lead];
      step[axis] = item.step;
      start[axis] = item.has_begin != 0 || item.step > 0 ? item.begin : size - 1;
      stop[axis] = item.kind == SLICECHECK_PICK ? item.begin + 1
                   : item.has_end != 0          ? item.end
                   : item.step > 0              ? size
                                                : -1;
      ++axis;
    }
  }

  Sizes sizes() const {
    const Map<T, kRank> input(nullptr, shape);
    const auto sliced = input.stridedSlice(start, stop, step);
    const Eigen::DefaultDevice device;
    return Eigen::TensorEvaluator<decltype(sliced), Eigen::DefaultDevice>(sliced, device).dimensions();
  }

  // These sizes, with the index's new axes and without those that it picks from.
  std::vector<int64_t> output_shape(const Sizes& sizes) const {
    std::vector<int64_t> result;
    result.reserve(index.size());
    int axis = lead;
    for (const slicecheck_item& item : index) {
      const int64_t size = item.kind == SLICECHECK_NEW_AXIS ? 1 : sizes[axis++];
      if (item.kind != SLICECHECK_PICK || size != 1) result.push_back(size);
    }
    return result;
  }

  // Or null.
  T* output(const slicecheck_call& call, const Sizes& sizes) const {
    return static_cast<T*>(make_output(call, output_shape(sizes)));
  }
};

template <class T, int kRank = kMaxRank, class Body>
slicecheck_result slice_at_rank(const slicecheck_call& call, Body body) {
  if constexpr (kRank > 1) {
    if (call.tensor.ndim < kRank) return slice_at_rank<T, kRank - 1>(call, body);
  }
  return body(Slice<T, kRank>(shape_of(call.tensor), index_of(call)));
}

// Calls body(T()). Only a fill looks at the bits that it moves, so one type serves each width.
template <class Body>
slicecheck_result with_width(const slicecheck_call& call, Body body) {
  if (!is_dense(call.tensor)) return unsupported(kNoViews);
  if (call.tensor.ndim > kMaxRank) return unsupported(kDeepRank);
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type
  switch (call.tensor.dtype.bits) {
    case 8:
      return body(uint8_t());
    case 16:
      return body(uint16_t());
    case 32:
      return body(float());
    case 64:
      return body(double());
    default:
      return body(std::complex<double>());
  }
  // NOLINTEND(bugprone-branch-clone)
}

// Calls body(Slice).
template <class Body>
slicecheck_result with_slice(const slicecheck_call& call, Body body) {
  return with_width(call, [&]<class T>(T /*type*/) { return slice_at_rank<T>(call, body); });
}

// Calls body(T()) with Eigen's type for the dtype.
template <class Body>
slicecheck_result with_type(int32_t dtype, Body body) {
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type
  switch (dtype) {
    case SLICECHECK_BOOL:
      return body(bool());
    case SLICECHECK_INT8:
      return body(int8_t());
    case SLICECHECK_INT16:
      return body(int16_t());
    case SLICECHECK_INT32:
      return body(int32_t());
    case SLICECHECK_INT64:
      return body(int64_t());
    case SLICECHECK_UINT8:
      return body(uint8_t());
    case SLICECHECK_UINT16:
      return body(uint16_t());
    case SLICECHECK_UINT32:
      return body(uint32_t());
    case SLICECHECK_UINT64:
      return body(uint64_t());
    case SLICECHECK_FLOAT16:
      return body(Eigen::half());
    case SLICECHECK_BFLOAT16:
      return body(Eigen::bfloat16());
    case SLICECHECK_FLOAT32:
      return body(float());
    case SLICECHECK_FLOAT64:
      return body(double());
    case SLICECHECK_COMPLEX64:
      return body(std::complex<float>());
    case SLICECHECK_COMPLEX128:
      return body(std::complex<double>());
    default:
      return unsupported("it lacks the dtype");
  }
  // NOLINTEND(bugprone-branch-clone)
}

// Calls body(target, element). Eigen's own cast makes the element.
template <class Body>
slicecheck_result with_fill(const slicecheck_call& call, Body body) {
  return with_type(call.dtype, [&]<class Target>(Target element) {
    const slicecheck_result result = with_type(call.fill->value_dtype, [&]<class Source>(Source /*type*/) {
      if constexpr (Eigen::NumTraits<Source>::IsComplex && !Eigen::NumTraits<Target>::IsComplex) {
        return unsupported("it has no cast from complex to real");
      } else {
        element = Eigen::internal::cast<Source, Target>(*static_cast<const Source*>(call.fill->value));
        return kDone;
      }
    });
    if (result.status != SLICECHECK_DONE) return result;
    Eigen::Index elements = 1;
    for (const int64_t size : shape_of(call.tensor)) elements *= size;
    body(Map<Target, 1>(static_cast<Target*>(call.tensor.data), elements), element);
    return kDone;
  });
}

inline slicecheck_backend describe(decltype(slicecheck_backend::slice) slice, decltype(slicecheck_backend::fill) fill,
                                   const char* const* modes = nullptr) {
  return {.abi_version = SLICECHECK_ABI_VERSION,
          .struct_size = sizeof(slicecheck_backend),
          .version = EIGEN_VERSION_STRING,
          .slice = slice,
          .fill = fill,
          .translated_slice_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY),
          .translated_fill_dialects = SLICECHECK_BIT(SLICECHECK_TORCH),
          .modes = modes};
}

}  // namespace slicecheck::backends::eigen
