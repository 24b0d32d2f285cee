// A graph operator in the shape of CANN's StridedSliceV2, on the CPU.
#pragma once

#include <slicecheck/kernels.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace slicecheck::systems::cann {

struct TensorDesc {
  DLDataType dtype{};
  std::vector<int64_t> shape;
};

// It copies each input's description and borrows its elements, which each call below reads afresh.
class StridedSliceV2 {
 public:
  StridedSliceV2& set_input_x(const kernels::ConstTensor& x);  // rank 1 to 8
  // These four have rank 1 and one dtype, int32 or int64. The last two are optional.
  StridedSliceV2& set_input_begin(const kernels::ConstTensor& begin);
  StridedSliceV2& set_input_end(const kernels::ConstTensor& end);
  StridedSliceV2& set_input_axes(const kernels::ConstTensor& axes);
  StridedSliceV2& set_input_strides(const kernels::ConstTensor& strides);

  // Bit k belongs to position k of the lists after `axes` has spread them, and not to entry k of `begin`.
  StridedSliceV2& set_attr_begin_mask(int64_t mask) { return set(begin_mask_, mask); }
  StridedSliceV2& set_attr_end_mask(int64_t mask) { return set(end_mask_, mask); }
  StridedSliceV2& set_attr_ellipsis_mask(int64_t mask) { return set(ellipsis_mask_, mask); }
  StridedSliceV2& set_attr_new_axis_mask(int64_t mask) { return set(new_axis_mask_, mask); }
  StridedSliceV2& set_attr_shrink_axis_mask(int64_t mask) { return set(shrink_axis_mask_, mask); }

  int64_t get_attr_begin_mask() const { return begin_mask_; }
  int64_t get_attr_end_mask() const { return end_mask_; }
  int64_t get_attr_ellipsis_mask() const { return ellipsis_mask_; }
  int64_t get_attr_new_axis_mask() const { return new_axis_mask_; }
  int64_t get_attr_shrink_axis_mask() const { return shrink_axis_mask_; }

  // Describes the output. The data of `x` may be null for this.
  kernels::Status infer_shape(TensorDesc& y) const;
  // `y` has the inferred dtype and shape.
  kernels::Status run(const kernels::Tensor& y, const kernels::Pool* pool = nullptr) const;

 private:
  struct Input {
    explicit Input(const DLTensor& given);
    DLTensor view() const;

    DLTensor tensor;
    std::vector<int64_t> shape, strides_elements;
  };
  struct Resolved;

  StridedSliceV2& set(int64_t& attribute, int64_t mask) {
    attribute = mask;
    return *this;
  }
  StridedSliceV2& set(std::optional<Input>& input, const kernels::ConstTensor& tensor) {
    input.emplace(tensor.dlpack());
    return *this;
  }
  kernels::Status resolve(Resolved& resolved) const;

  std::optional<Input> x_, begin_, end_, axes_, strides_;
  int64_t begin_mask_ = 0, end_mask_ = 0, ellipsis_mask_ = 0, new_axis_mask_ = 0, shrink_axis_mask_ = 0;
};

}  // namespace slicecheck::systems::cann
