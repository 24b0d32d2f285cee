// The public calls, which check their arguments.
#include <slicecheck/kernels_cuda.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "impl/cuda/enqueue.h"

namespace slicecheck::impl::cuda {
namespace {

// Far above any memory, and low enough that planning cannot overflow.
constexpr int64_t kMaxBytes = int64_t{1} << 60;

// A tensor with its strides spelled out. They are not set if it is empty.
struct View {
  Ints shape;
  std::array<int64_t, kMaxRank> strides;
  bool empty;

  const char* read(const sck_cuda_tensor* tensor) {
    if (tensor == nullptr) return "the tensor is null";
    const int32_t width = tensor->element_bytes;
    if (width < 1 || width > 16 || !std::has_single_bit(static_cast<uint32_t>(width)))
      return "an element must have 1, 2, 4, 8 or 16 bytes";
    if (tensor->ndim < 0 || tensor->ndim > kMaxRank) return "the rank must be from 0 to 16";
    if (tensor->ndim > 0 && tensor->shape == nullptr) return "the shape is null";
    shape = {tensor->shape, static_cast<size_t>(tensor->ndim)};
    if (std::ranges::any_of(shape, [](int64_t side) { return side < 0; })) return "a side is negative";
    empty = std::ranges::count(shape, 0) > 0;
    if (empty) return nullptr;

    __int128_t elements = 1, reach = 0;
    for (size_t axis = shape.size(); axis-- > 0;) {
      const int64_t stride = strides[axis] =
          tensor->strides != nullptr ? tensor->strides[axis] : static_cast<int64_t>(elements);
      elements *= shape[axis];
      reach += __int128_t{shape[axis] - 1} * stride * (stride < 0 ? -1 : 1);
      if (std::max(elements, reach) > kMaxBytes / 16) return "the tensor's size or strides overflow";
    }
    return tensor->data == nullptr ? "the data is null" : nullptr;
  }

  Ints strides_elements() const { return {strides.data(), shape.size()}; }
};

const char* resolve(Ints shape, const sck_cuda_range* ranges, Region& region) {
  if (!shape.empty() && ranges == nullptr) return "the ranges are null";
  region.rank = static_cast<int>(shape.size());
  for (int axis = 0; axis < region.rank; ++axis) {
    const auto [start, step, count] = ranges[axis];
    if (count < 0) return "a count is negative";
    if (count > 1 && step == 0) return "a step is 0";
    const __int128_t last = start + __int128_t{count - 1} * step;
    if (count > 0 && (start < 0 || start >= shape[axis] || last < 0 || last >= shape[axis]))
      return "a range leaves its axis";
    region.axes[axis] = {start, count > 1 ? step : 1, count, axis};
  }
  return nullptr;
}

bool overlaps(const Plan& plan, const void* src, const void* dst) {
  const Range read = hull_of(plan, src, plan.src_offset_bytes, &Plan::Axis::src_stride_bytes);
  const Range written = hull_of(plan, dst, plan.dst_offset_bytes, &Plan::Axis::dst_stride_bytes);
  return read.begin < written.end && written.begin < read.end;
}

}  // namespace
}  // namespace slicecheck::impl::cuda

using namespace slicecheck::impl;

const char* sck_cuda_slice(const sck_cuda_tensor* input, const sck_cuda_range* ranges, void* output,
                           CUstream_st* stream) {
  cuda::View view;
  if (const char* error = view.read(input)) return error;
  Region region;
  if (const char* error = cuda::resolve(view.shape, ranges, region)) return error;
  if (std::ranges::count(std::span(region.axes).first(region.rank), 0, &Region::Axis::count) > 0) return nullptr;
  if (output == nullptr) return "the output is null";
  const Plan plan = plan_slice(input->element_bytes, region, view.strides_elements());
  if (cuda::overlaps(plan, input->data, output)) return "the output overlaps the part of the input that is read";
  return cuda::enqueue(cuda::prepare_copy(plan, input->data, output), stream);
}

const char* sck_cuda_fill(const sck_cuda_tensor* target, const void* element, CUstream_st* stream) {
  cuda::View view;
  if (const char* error = view.read(target)) return error;
  if (element == nullptr) return "the element is null";
  if (view.empty) return nullptr;
  const int width = target->element_bytes;
  Pattern pattern;
  for (size_t at = 0; at < pattern.size(); at += width) std::memcpy(&pattern[at], element, width);
  const Plan plan = plan_fill(width, view.shape, view.strides_elements());
  return cuda::enqueue(cuda::prepare_fill(plan, pattern, target->data), stream);
}
