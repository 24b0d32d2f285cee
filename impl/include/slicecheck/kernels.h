// Strided slice, assignment, gradient and fill in C++20. It wraps slicecheck/kernels_c.h, whose comments give the
// rules, and throws nothing.
#pragma once

#include <slicecheck/kernels_c.h>

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <type_traits>

namespace slicecheck::kernels {

using Ints = std::span<const int64_t>;
using Pool = sck_pool;

struct [[nodiscard]] Status : sck_status {
  bool ok() const { return code == SCK_OK; }
};

// A range of sides, so it converts to Ints.
struct Shape : sck_shape {
  Shape() { ndim = 0; }
  const int64_t* begin() const { return sides; }
  const int64_t* end() const { return sides + ndim; }
};

// The C++ types that have a dtype. For float16, bfloat16 and float8, give the DLDataType.
template <class T>
concept Element = (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> || std::same_as<T, double> ||
                  std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

template <Element T>
constexpr DLDataType dtype_of() {
  const DLDataTypeCode code = std::same_as<T, bool>       ? kDLBool
                              : std::signed_integral<T>   ? kDLInt
                              : std::unsigned_integral<T> ? kDLUInt
                              : std::floating_point<T>    ? kDLFloat
                                                          : kDLComplex;
  return {static_cast<uint8_t>(code), 8 * sizeof(T), 1};
}

// A view that owns nothing: the data, the shape and the strides must outlast it. No strides mean row-major.
template <class Void>
class BasicTensor {
 public:
  BasicTensor(const DLTensor& tensor) : tensor_(tensor) {}

  BasicTensor(Void* data, DLDataType dtype, Ints shape, Ints strides_elements = {})
      : tensor_{const_cast<void*>(data),
                {kDLCPU, 0},
                static_cast<int32_t>(shape.size()),
                dtype,
                const_cast<int64_t*>(shape.data()),
                strides_elements.empty() ? nullptr : const_cast<int64_t*>(strides_elements.data()),
                0} {
    if (!strides_elements.empty() && strides_elements.size() != shape.size()) tensor_.ndim = -1;  // calls reject it
  }

  template <class T>
    requires Element<std::remove_const_t<T>> && std::convertible_to<T*, Void*>
  BasicTensor(T* data, Ints shape, Ints strides_elements = {})
      : BasicTensor(data, dtype_of<std::remove_const_t<T>>(), shape, strides_elements) {}

  template <std::same_as<void> Writable>
    requires std::is_const_v<Void>
  BasicTensor(const BasicTensor<Writable>& writable)

      : tensor_(writable.dlpack()) {}

  const DLTensor& dlpack() const { return tensor_; }

 private:
  DLTensor tensor_;
};

using Tensor = BasicTensor<void>;
using ConstTensor = BasicTensor<const void>;

// x[1:, ::-1, 0, None, ...] is {range(1, {}), range({}, {}, -1), pick(0), kNewAxis, kEllipsis}.
using Item = sck_item;
constexpr Item range(std::optional<int64_t> start, std::optional<int64_t> stop, int64_t step = 1) {
  return {SCK_RANGE, !start, !stop, start.value_or(0), stop.value_or(0), step};
}
constexpr Item pick(int64_t position) { return {SCK_PICK, 0, 0, position, 0, 0}; }
inline constexpr Item kAll = range({}, {});
inline constexpr Item kNewAxis{SCK_NEW_AXIS, 0, 0, 0, 0, 0};
inline constexpr Item kEllipsis{SCK_ELLIPSIS, 0, 0, 0, 0, 0};

using NumpyIndex = std::span<const Item>;

struct OnnxIndex {
  Ints starts{}, ends{}, axes{}, steps{};
};

struct TfIndex {
  Ints begin{}, end{}, strides{};
  int32_t begin_mask = 0, end_mask = 0, ellipsis_mask = 0, new_axis_mask = 0, shrink_axis_mask = 0;
};

namespace detail {

inline sck_ints to_c(Ints list) { return {list.data(), list.size()}; }
inline sck_numpy_index to_c(NumpyIndex index) { return {index.data(), index.size()}; }
inline sck_onnx_index to_c(const OnnxIndex& index) {
  return {to_c(index.starts), to_c(index.ends), to_c(index.axes), to_c(index.steps)};
}
inline sck_tf_index to_c(const TfIndex& index) {
  return {to_c(index.begin), to_c(index.end),     to_c(index.strides), index.begin_mask,
          index.end_mask,    index.ellipsis_mask, index.new_axis_mask, index.shrink_axis_mask};
}

}  // namespace detail

inline Status slice_shape(Ints input_shape, NumpyIndex index, Shape& output_shape) {
  const sck_numpy_index items = detail::to_c(index);
  return {sck_numpy_shape(detail::to_c(input_shape), &items, &output_shape)};
}
inline Status slice_shape(Ints input_shape, std::initializer_list<Item> index, Shape& output_shape) {
  return slice_shape(input_shape, NumpyIndex(index), output_shape);
}
inline Status slice_shape(Ints input_shape, const OnnxIndex& index, Shape& output_shape) {
  const sck_onnx_index lists = detail::to_c(index);
  return {sck_onnx_shape(detail::to_c(input_shape), &lists, &output_shape)};
}
inline Status slice_shape(Ints input_shape, const TfIndex& index, Shape& output_shape) {
  const sck_tf_index lists = detail::to_c(index);
  return {sck_tf_shape(detail::to_c(input_shape), &lists, &output_shape)};
}

inline Status slice(const ConstTensor& input, NumpyIndex index, const Tensor& output, const Pool* pool = nullptr) {
  const sck_numpy_index items = detail::to_c(index);
  return {sck_numpy_slice(&input.dlpack(), &items, &output.dlpack(), pool)};
}
inline Status slice(const ConstTensor& input, std::initializer_list<Item> index, const Tensor& output,
                    const Pool* pool = nullptr) {
  return slice(input, NumpyIndex(index), output, pool);
}
inline Status slice(const ConstTensor& input, const OnnxIndex& index, const Tensor& output,
                    const Pool* pool = nullptr) {
  const sck_onnx_index lists = detail::to_c(index);
  return {sck_onnx_slice(&input.dlpack(), &lists, &output.dlpack(), pool)};
}
inline Status slice(const ConstTensor& input, const TfIndex& index, const Tensor& output, const Pool* pool = nullptr) {
  const sck_tf_index lists = detail::to_c(index);
  return {sck_tf_slice(&input.dlpack(), &lists, &output.dlpack(), pool)};
}

inline Status assign(const Tensor& target, NumpyIndex index, const ConstTensor& value, const Pool* pool = nullptr) {
  const sck_numpy_index items = detail::to_c(index);
  return {sck_numpy_assign(&target.dlpack(), &items, &value.dlpack(), pool)};
}
inline Status assign(const Tensor& target, std::initializer_list<Item> index, const ConstTensor& value,
                     const Pool* pool = nullptr) {
  return assign(target, NumpyIndex(index), value, pool);
}
inline Status assign(const Tensor& target, const OnnxIndex& index, const ConstTensor& value,
                     const Pool* pool = nullptr) {
  const sck_onnx_index lists = detail::to_c(index);
  return {sck_onnx_assign(&target.dlpack(), &lists, &value.dlpack(), pool)};
}
inline Status assign(const Tensor& target, const TfIndex& index, const ConstTensor& value, const Pool* pool = nullptr) {
  const sck_tf_index lists = detail::to_c(index);
  return {sck_tf_assign(&target.dlpack(), &lists, &value.dlpack(), pool)};
}

inline Status gradient(const ConstTensor& value, NumpyIndex index, const Tensor& output, const Pool* pool = nullptr) {
  const sck_numpy_index items = detail::to_c(index);
  return {sck_numpy_gradient(&value.dlpack(), &items, &output.dlpack(), pool)};
}
inline Status gradient(const ConstTensor& value, std::initializer_list<Item> index, const Tensor& output,
                       const Pool* pool = nullptr) {
  return gradient(value, NumpyIndex(index), output, pool);
}
inline Status gradient(const ConstTensor& value, const OnnxIndex& index, const Tensor& output,
                       const Pool* pool = nullptr) {
  const sck_onnx_index lists = detail::to_c(index);
  return {sck_onnx_gradient(&value.dlpack(), &lists, &output.dlpack(), pool)};
}
inline Status gradient(const ConstTensor& value, const TfIndex& index, const Tensor& output,
                       const Pool* pool = nullptr) {
  const sck_tf_index lists = detail::to_c(index);
  return {sck_tf_gradient(&value.dlpack(), &lists, &output.dlpack(), pool)};
}

inline Status fill_bytes(const Tensor& target, std::span<const std::byte> element, const Pool* pool = nullptr) {
  return {sck_fill_bytes(&target.dlpack(), element.data(), element.size(), pool)};
}

template <Element T>
Status fill(const Tensor& target, T value, const Pool* pool = nullptr) {
  return {sck_fill_scalar(&target.dlpack(), &value, dtype_of<T>(), pool)};
}

// A call that is checked and planned once, to run many times. Until one is prepared, a run does nothing.
class Prepared {
 public:
  Prepared() {
    prepared_.run = [](const void*, const void*, void*) {};
  }

  Status prepare_slice(const ConstTensor& input, NumpyIndex index, const Tensor& output, const Pool* pool = nullptr) {
    const sck_numpy_index items = detail::to_c(index);
    return {sck_numpy_prepare_slice(&input.dlpack(), &items, &output.dlpack(), pool, &prepared_)};
  }
  Status prepare_slice(const ConstTensor& input, std::initializer_list<Item> index, const Tensor& output,
                       const Pool* pool = nullptr) {
    return prepare_slice(input, NumpyIndex(index), output, pool);
  }
  Status prepare_slice(const ConstTensor& input, const OnnxIndex& index, const Tensor& output,
                       const Pool* pool = nullptr) {
    const sck_onnx_index lists = detail::to_c(index);
    return {sck_onnx_prepare_slice(&input.dlpack(), &lists, &output.dlpack(), pool, &prepared_)};
  }
  Status prepare_slice(const ConstTensor& input, const TfIndex& index, const Tensor& output,
                       const Pool* pool = nullptr) {
    const sck_tf_index lists = detail::to_c(index);
    return {sck_tf_prepare_slice(&input.dlpack(), &lists, &output.dlpack(), pool, &prepared_)};
  }

  Status prepare_assign(const Tensor& target, NumpyIndex index, const ConstTensor& value, const Pool* pool = nullptr) {
    const sck_numpy_index items = detail::to_c(index);
    return {sck_numpy_prepare_assign(&target.dlpack(), &items, &value.dlpack(), pool, &prepared_)};
  }
  Status prepare_assign(const Tensor& target, std::initializer_list<Item> index, const ConstTensor& value,
                        const Pool* pool = nullptr) {
    return prepare_assign(target, NumpyIndex(index), value, pool);
  }
  Status prepare_assign(const Tensor& target, const OnnxIndex& index, const ConstTensor& value,
                        const Pool* pool = nullptr) {
    const sck_onnx_index lists = detail::to_c(index);
    return {sck_onnx_prepare_assign(&target.dlpack(), &lists, &value.dlpack(), pool, &prepared_)};
  }
  Status prepare_assign(const Tensor& target, const TfIndex& index, const ConstTensor& value,
                        const Pool* pool = nullptr) {
    const sck_tf_index lists = detail::to_c(index);
    return {sck_tf_prepare_assign(&target.dlpack(), &lists, &value.dlpack(), pool, &prepared_)};
  }

  Status prepare_fill_bytes(const Tensor& target, std::span<const std::byte> element, const Pool* pool = nullptr) {
    return {sck_prepare_fill_bytes(&target.dlpack(), element.data(), element.size(), pool, &prepared_)};
  }
  template <Element T>
  Status prepare_fill(const Tensor& target, T value, const Pool* pool = nullptr) {
    return {sck_prepare_fill_scalar(&target.dlpack(), &value, dtype_of<T>(), pool, &prepared_)};
  }

  void run(const void* input, void* output) const { sck_run(&prepared_, input, output); }

 private:
  sck_prepared prepared_{};
};

}  // namespace slicecheck::kernels
