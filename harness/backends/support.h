// Small conveniences for the built-in backends.
#pragma once

#include <slicecheck/backend.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <optional>
#include <span>

namespace slicecheck::backends {

using IntSpan = std::span<const int64_t>;

inline constexpr uint32_t kAllSliceDialects = SLICECHECK_BIT(SLICECHECK_DIALECT_COUNT) - 1;
inline constexpr uint32_t kAllFillDialects = SLICECHECK_BIT(SLICECHECK_TORCH) | SLICECHECK_BIT(SLICECHECK_CANN);
inline constexpr uint32_t kAllGradientDialects = kAllFillDialects | SLICECHECK_BIT(SLICECHECK_TF);
inline constexpr uint32_t kAllAssignDialects =
    kAllGradientDialects | SLICECHECK_BIT(SLICECHECK_NUMPY) | SLICECHECK_BIT(SLICECHECK_STABLEHLO);

inline constexpr slicecheck_result kDone{SLICECHECK_DONE, nullptr};
inline constexpr slicecheck_result kNoOutput{SLICECHECK_REJECTED, "the harness refused the output's shape"};
inline slicecheck_result rejected(const char* why) { return {SLICECHECK_REJECTED, why}; }
inline slicecheck_result unsupported(const char* why) { return {SLICECHECK_UNSUPPORTED, why}; }

inline IntSpan span_of(slicecheck_list list) { return {list.data, static_cast<size_t>(list.size)}; }
inline std::optional<IntSpan> if_given(slicecheck_list list) {
  return list.given != 0 ? std::optional(span_of(list)) : std::nullopt;
}
inline IntSpan shape_of(const DLTensor& tensor) { return {tensor.shape, static_cast<size_t>(tensor.ndim)}; }
inline IntSpan strides_of(const DLTensor& tensor) { return {tensor.strides, static_cast<size_t>(tensor.ndim)}; }
inline std::span<const slicecheck_item> index_of(const slicecheck_call& call) {
  return {call.slice->index, static_cast<size_t>(call.slice->index_size)};
}

// An empty shape's other dimensions may multiply to more than an integer holds.
inline int64_t element_count(IntSpan shape) {
  return std::ranges::count(shape, 0) > 0 ? 0 : std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

// The memory from a view's lowest byte to its highest.
struct Hull {
  uint8_t* begin;
  size_t bytes, lead_bytes;  // the lead is what comes before element (0, 0, ...)
};

inline Hull hull_of(const DLTensor& tensor) {
  auto* first = static_cast<uint8_t*>(tensor.data);
  if (element_count(shape_of(tensor)) == 0) return {first, 0, 0};
  size_t below = 0, above = 1;
  for (int32_t axis = 0; axis < tensor.ndim; ++axis)
    (tensor.strides[axis] < 0 ? below : above) += std::abs((tensor.shape[axis] - 1) * tensor.strides[axis]);
  const size_t width = tensor.dtype.bits / 8;
  return {first - below * width, (below + above) * width, below * width};
}

inline void* make_output(const slicecheck_call& call, IntSpan shape) {
  return call.make_output(&call, call.dtype, static_cast<int32_t>(shape.size()), shape.data());
}

}  // namespace slicecheck::backends
