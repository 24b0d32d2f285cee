#include <slicecheck/systems/cann_slice.h>

#include <cstring>

#include "impl/front/slice.h"
#include "impl/systems/operands.h"

namespace slicecheck::systems::cann {
namespace {

constexpr int kMostRank = 8;

// An index input, widened. Every entry needs an axis of its own, so a longer one is never valid.
struct IndexList {
  std::array<int64_t, kMostRank> entries;
  size_t size = 0;

  impl::Ints ints() const { return {entries.data(), size}; }
};

template <class Index>
int64_t load(const void* first, int64_t offset_elements) {
  Index index;
  std::memcpy(&index, static_cast<const std::byte*>(first) + offset_elements * int64_t{sizeof index}, sizeof index);
  return index;
}

impl::Status read_indices(const DLTensor& tensor, DLDataType dtype, IndexList& list) {
  Operand operand;
  if (const impl::Status status = operand.read(&tensor); !status.ok()) return status;
  if (!same_dtype(tensor.dtype, dtype) || dtype.code != kDLInt || (dtype.bits != 32 && dtype.bits != 64))
    return {"begin, end, axes and strides must all be int32, or all int64"};
  if (operand.shape.size() != 1) return {"begin, end, axes and strides must have rank 1"};
  if (operand.shape[0] > kMostRank) return {"cann.entries: an entry has no axis"};
  const auto load_index = dtype.bits == 32 ? load<int32_t> : load<int64_t>;
  for (int64_t i = 0; i < operand.shape[0]; ++i)
    list.entries[list.size++] = load_index(operand.first, i * operand.strides_elements[0]);
  return {};
}

}  // namespace

struct StridedSliceV2::Resolved {
  impl::Region region;
};

// A malformed tensor stays so, for infer_shape() or run() to report.
StridedSliceV2::Input::Input(const DLTensor& given) : tensor(given) {
  if (given.ndim > 0 && given.shape != nullptr) shape.assign(given.shape, given.shape + given.ndim);
  if (given.ndim > 0 && given.strides != nullptr) strides_elements.assign(given.strides, given.strides + given.ndim);
}

DLTensor StridedSliceV2::Input::view() const {
  DLTensor held = tensor;
  held.shape = shape.empty() ? nullptr : const_cast<int64_t*>(shape.data());
  held.strides = strides_elements.empty() ? nullptr : const_cast<int64_t*>(strides_elements.data());
  return held;
}

StridedSliceV2& StridedSliceV2::set_input_x(const kernels::ConstTensor& x) { return set(x_, x); }
StridedSliceV2& StridedSliceV2::set_input_begin(const kernels::ConstTensor& begin) { return set(begin_, begin); }
StridedSliceV2& StridedSliceV2::set_input_end(const kernels::ConstTensor& end) { return set(end_, end); }
StridedSliceV2& StridedSliceV2::set_input_axes(const kernels::ConstTensor& axes) { return set(axes_, axes); }
StridedSliceV2& StridedSliceV2::set_input_strides(const kernels::ConstTensor& strides) {
  return set(strides_, strides);
}

kernels::Status StridedSliceV2::resolve(Resolved& resolved) const {
  if (!x_) return failure(SCK_BAD_INPUT, "the input x is not set");
  if (!begin_ || !end_) return failure(SCK_BAD_INDEX, "the input begin or end is not set");
  const impl::Ints shape = x_->shape;
  if (shape.empty() || shape.size() > kMostRank) return failure(SCK_BAD_INPUT, "cann.rank: x must have rank 1 to 8");
  if (const impl::Status status = check_description(x_->tensor.dtype, shape); !status.ok())
    return blame(SCK_BAD_INPUT, status);

  IndexList begin, end, axes, strides;
  for (const auto& [input, list] :
       {std::pair{&begin_, &begin}, {&end_, &end}, {&axes_, &axes}, {&strides_, &strides}}) {
    if (!*input) continue;
    if (const impl::Status status = read_indices((*input)->view(), begin_->tensor.dtype, *list); !status.ok())
      return blame(SCK_BAD_INDEX, status);
  }
  impl::Lists lists{.begin = begin.ints(), .end = end.ints(), .axes = axes.ints()};
  if (strides_) lists.steps = strides.ints();
  const impl::Masks<int64_t> masks{begin_mask_, end_mask_, ellipsis_mask_, new_axis_mask_, shrink_axis_mask_};
  return blame(SCK_BAD_INDEX, impl::resolve_cann(shape, lists, masks, resolved.region));
}

kernels::Status StridedSliceV2::infer_shape(TensorDesc& y) const {
  Resolved resolved;
  if (const kernels::Status status = resolve(resolved); !status.ok()) return status;
  const impl::Ints shape = resolved.region.output_shape();
  y = {x_->tensor.dtype, {shape.begin(), shape.end()}};
  return kDone;
}

kernels::Status StridedSliceV2::run(const kernels::Tensor& y, const kernels::Pool* pool) const {
  Resolved resolved;
  if (const kernels::Status status = resolve(resolved); !status.ok()) return status;
  const DLTensor x = x_->view();
  Operand input;
  if (const impl::Status status = input.read(&x); !status.ok()) return blame(SCK_BAD_INPUT, status);
  return copy({input, x.dtype, resolved.region}, y, pool);
}

}  // namespace slicecheck::systems::cann
