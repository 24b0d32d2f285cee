// The public calls, which check their arguments.
#include <slicecheck/kernels_cuda.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "impl/cuda/runtime.h"
#include "impl/front/assign.h"
#include "impl/overlap.h"

namespace slicecheck::impl::cuda {
namespace {

// Far above any memory, and low enough that planning cannot overflow.
constexpr int64_t kMaxBytes = int64_t{1} << 60;

// A tensor with its strides spelled out. They are 0 if it is empty.
struct Tensor {
  Ints shape;
  std::array<int64_t, kMaxRank> strides{};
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
  region.rank = region.output_rank = static_cast<int>(shape.size());
  for (int axis = 0; axis < region.rank; ++axis) {
    const auto [start, step, count] = ranges[axis];
    if (count < 0) return "a count is negative";
    if (count > 1 && step == 0) return "a step is 0";
    const __int128_t last = start + __int128_t{count - 1} * step;
    if (count > 0 && (start < 0 || start >= shape[axis] || last < 0 || last >= shape[axis]))
      return "a range leaves its axis";
    region.axes[axis] = {start, count > 1 ? step : 1, count, axis};
    region.output_sizes[axis] = count;
  }
  return nullptr;
}

bool meet(Range a, Range b) { return a.begin < b.end && b.begin < a.end; }

Range read_by(const Plan& plan, const void* src) {
  return hull_of(plan, src, plan.src_offset_bytes, &Plan::Axis::src_stride_bytes);
}

Range written_by(const Plan& plan, const void* dst) {
  return hull_of(plan, dst, plan.dst_offset_bytes, &Plan::Axis::dst_stride_bytes);
}

// The copy of a value to a selection, which an assignment and a gradient share.
struct Write {
  Tensor target;
  Region region;
  Plan plan;

  const char* read(const sck_cuda_tensor* to, const sck_cuda_range* ranges, const sck_cuda_tensor* from, Fit fit) {
    if (const char* error = target.read(to)) return error;
    if (const char* error = resolve(target.shape, ranges, region)) return error;
    Tensor value;
    if (const char* error = value.read(from)) return error;
    if (from->element_bytes != to->element_bytes) return "the value's elements have another size";
    View fitted = whole_view(value.shape, value.strides_elements());
    if (const Status status = fit_value(fit, region.output_shape(), fitted); !status.ok()) return status.error;
    plan = plan_copy(to->element_bytes, fitted, view_of(region, target.strides_elements()));
    return nullptr;
  }
};

const char* copy_through_scratch(const Plan& plan, const void* src, void* dst, CUstream_st* stream) {
  const TwoCopies copies = through_scratch(plan);
  void* scratch = nullptr;
  if (const char* error = borrow(scratch, copies.scratch_bytes, stream)) return error;
  const char* error = enqueue(prepare_copy(copies.to_scratch, src, scratch), stream);
  if (error == nullptr) error = enqueue(prepare_copy(copies.from_scratch, scratch, dst), stream);
  const char* later = give_back(scratch, stream);
  return error != nullptr ? error : later;
}

}  // namespace
}  // namespace slicecheck::impl::cuda

using namespace slicecheck::impl;

const char* sck_cuda_slice(const sck_cuda_tensor* input, const sck_cuda_range* ranges, void* output,
                           CUstream_st* stream) {
  cuda::Tensor tensor;
  if (const char* error = tensor.read(input)) return error;
  Region region;
  if (const char* error = cuda::resolve(tensor.shape, ranges, region)) return error;
  if (std::ranges::count(region.output_shape(), 0) > 0) return nullptr;
  if (output == nullptr) return "the output is null";
  const Plan plan = plan_slice(input->element_bytes, region, tensor.strides_elements());
  if (cuda::meet(cuda::read_by(plan, input->data), cuda::written_by(plan, output)))
    return "the output overlaps the part of the input that is read";
  return cuda::enqueue(cuda::prepare_copy(plan, input->data, output), stream);
}

const char* sck_cuda_fill(const sck_cuda_tensor* target, const void* element, CUstream_st* stream) {
  cuda::Tensor tensor;
  if (const char* error = tensor.read(target)) return error;
  if (element == nullptr) return "the element is null";
  if (tensor.empty) return nullptr;
  const int width = target->element_bytes;
  Pattern pattern;
  for (size_t at = 0; at < pattern.size(); at += width) std::memcpy(&pattern[at], element, width);
  const Plan plan = plan_fill(width, tensor.shape, tensor.strides_elements());
  return cuda::enqueue(cuda::prepare_fill(plan, pattern, target->data), stream);
}

const char* sck_cuda_assign(const sck_cuda_tensor* target, const sck_cuda_range* ranges, const sck_cuda_tensor* value,
                            CUstream_st* stream) {
  cuda::Write write;
  if (const char* error = write.read(target, ranges, value, Fit::kBroadcast)) return error;
  const Overlap overlap = overlap_of(write.plan, value->data, target->data);
  if (overlap == Overlap::kSame) return nullptr;
  if (overlap != Overlap::kApart) return cuda::copy_through_scratch(write.plan, value->data, target->data, stream);
  return cuda::enqueue(cuda::prepare_copy(write.plan, value->data, target->data), stream);
}

const char* sck_cuda_gradient(const sck_cuda_tensor* output, const sck_cuda_range* ranges, const sck_cuda_tensor* value,
                              CUstream_st* stream) {
  cuda::Write write;
  if (const char* error = write.read(output, ranges, value, Fit::kExact)) return error;
  const Plan zeros = plan_fill(output->element_bytes, write.target.shape, write.target.strides_elements());
  if (cuda::meet(cuda::read_by(write.plan, value->data), cuda::written_by(zeros, output->data)))
    return "the value overlaps the output";
  if (!std::ranges::equal(write.region.output_shape(), write.target.shape)) {
    if (const char* error = cuda::enqueue(cuda::prepare_fill(zeros, {}, output->data), stream)) return error;
  }
  return cuda::enqueue(cuda::prepare_copy(write.plan, value->data, output->data), stream);
}
