#include <slicecheck/systems/cann_slice.h>

#include "harness/backends/systems/adapters.h"

namespace slicecheck::backends::systems {
namespace {

namespace cann = slicecheck::systems::cann;

// One index input, in the case's index dtype.
class IndexTensor {
 public:
  IndexTensor(slicecheck_list list, bool int32) : wide_(list.data), size_(list.size), int32_(int32) {
    if (int32) narrowed_ = narrow<int32_t>(span_of(list));
  }

  kernels::ConstTensor view() const {
    const IntSpan shape(&size_, 1);
    if (int32_) return {narrowed_.data(), shape};
    return {wide_, shape};
  }

 private:
  const int64_t* wide_;
  int64_t size_;
  bool int32_;
  std::vector<int32_t> narrowed_;
};

}  // namespace

slicecheck_result slice_cann(const slicecheck_call& call) {
  const slicecheck_slice_args& args = *call.slice;
  const bool int32 = args.index_bits == 32;
  const IndexTensor begin(args.begin, int32), end(args.end, int32), axes(args.axes, int32),
      strides(args.strides, int32);
  cann::StridedSliceV2 op;
  op.set_input_x(call.tensor)
      .set_input_begin(begin.view())
      .set_input_end(end.view())
      .set_attr_begin_mask(args.mask_bits[SLICECHECK_BEGIN_MASK])
      .set_attr_end_mask(args.mask_bits[SLICECHECK_END_MASK])
      .set_attr_ellipsis_mask(args.mask_bits[SLICECHECK_ELLIPSIS_MASK])
      .set_attr_new_axis_mask(args.mask_bits[SLICECHECK_NEW_AXIS_MASK])
      .set_attr_shrink_axis_mask(args.mask_bits[SLICECHECK_SHRINK_AXIS_MASK]);
  if (args.axes.given != 0) op.set_input_axes(axes.view());
  if (args.strides.given != 0) op.set_input_strides(strides.view());

  cann::TensorDesc y;
  if (const kernels::Status status = op.infer_shape(y); !status.ok()) return rejected(status.message);
  void* output = make_output(call, y.shape);
  if (output == nullptr) return kNoOutput;
  took(call, int32 ? Path::kCannInt32 : Path::kCannInt64);
  if (args.axes.size > 0) took(call, Path::kCannAxes);
  return ran(op.run({output, y.dtype, y.shape}, pool_for(call)));
}

}  // namespace slicecheck::backends::systems
