// Holds the front ends and the CUDA kernels to the reference. It stands in for the harness's judge, which needs
// libraries that a machine with a GPU may lack.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>

#include "harness/backends/cuda/session.h"
#include "harness/execute/answer.h"
#include "harness/execute/arena.h"
#include "harness/execute/input_data.h"
#include "impl/front/fill.h"
#include "impl/front/slice.h"
#include "reference/reference.h"

namespace slicecheck {

inline impl::Status resolve_front(const Call& call, impl::Region& region) {
  const SliceArgs& args = call.slice;
  const impl::Lists lists{args.begin, args.end, args.strides, args.axes, args.int32_indices};
  const auto& [begin, end, ellipsis, new_axis, shrink] = args.mask_bits;
  const impl::Masks<int64_t> bits{begin, end, ellipsis, new_axis, shrink};
  const auto& masks = args.mask_lists;
  const impl::Masks<impl::Ints> flags{masks[0], masks[1], masks[2], masks[3], masks[4]};
  std::vector<impl::Subscript> index;
  index.reserve(args.index.size());
  for (const Item& item : args.index) {
    index.push_back({static_cast<impl::Subscript::Kind>(item.kind), item.begin.has_value(), item.end.has_value(),
                     item.begin.value_or(0), item.end.value_or(0), item.step.value_or(1)});
  }
  switch (call.dialect) {
    case Dialect::kNumpy:
      return impl::resolve_numpy(call.shape, index, region);
    case Dialect::kTorch:
      return impl::resolve_torch(call.shape, index, region);
    case Dialect::kTf:
      return impl::resolve_tf(call.shape, lists, bits, region);
    case Dialect::kCann:
      return impl::resolve_cann(call.shape, lists, bits, region);
    case Dialect::kOnnx:
      return impl::resolve_onnx(static_cast<impl::Type>(call.dtype), call.shape, lists, region);
    case Dialect::kInfinitensor:
      return impl::resolve_infinitensor(call.shape, lists, region);
    case Dialect::kOpenvino:
      return impl::resolve_openvino(call.shape, lists, flags, region);
    case Dialect::kCldnn:
      return impl::resolve_cldnn(call.shape, lists, flags, region);
    case Dialect::kStablehlo:
      return impl::resolve_stablehlo(call.shape, lists, call.slice.end_is_size, region);
    default:
      return impl::resolve_acl(call.shape, lists, bits, region);
  }
}

class Checker {
 public:
  // Returns what is wrong, or nothing. Each buffer begins its skew into its memory. Throws Stop.
  std::string check(const Case& c, const Answer& answer, int mode, size_t input_skew_bytes, size_t output_skew_bytes) {
    width_ = static_cast<int>(width_bytes(c.call.dtype));
    pristine_ = data_.buffer(c, answer.input, 0);
    input_ = place(input_memory_, input_skew_bytes, buffer_elements(answer.input) * width_);
    std::copy_n(pristine_, input_.size(), input_.begin());
    lead_bytes_ = input_.empty() ? 0 : answer.input.offset * width_;
    strides_.clear();
    for (const auto& axis : answer.input.axes) strides_.push_back(axis.stride);

    const bool fills = c.call.op == Op::kFill;
    const impl::Status status = fills ? fill(c.call, mode) : slice(c.call, mode, output_skew_bytes);
    // A dense target has no memory that is not its own, and may be too large to copy.
    const bool is_dense_fill = fills && !c.call.view;
    Bytes taken = fills && !is_dense_fill ? take_target(answer, pristine_, input_.data()) : Bytes();
    if (!is_dense_fill && !std::equal(input_.begin(), input_.end(), pristine_))
      return "it wrote to memory that is not its own";
    if (answer.validity == Validity::kUnspecified) return {};
    if (answer.validity == Validity::kInvalid) return status.ok() ? "it accepted an invalid call" : "";
    if (!status.ok()) return std::string("it rejected a valid call: ") + status.error;

    if (!fills && shape_ != answer.buffer_shape()) return "the shape is wrong";
    if (!fills && answer.padded_shape) {
      taken = take_interior(answer, output_.data());
      if (std::ranges::count(output_, kCanary) != std::ssize(output_)) return "it wrote to the output's padding";
    }
    const Difference difference = compare(answer, pristine_,
                                          !taken.empty() ? taken.data()
                                          : fills        ? input_.data()
                                                         : output_.data());
    if (difference.wrong.count == 0) return {};
    return std::to_string(difference.wrong.count) + " of " + std::to_string(element_count(answer.shape)) +
           " elements are wrong, first element " + std::to_string(difference.first);
  }

  uint64_t paths() const { return paths_; }
  std::string device_name() const { return session_.device_name(); }

 private:
  static std::span<uint8_t> place(Bytes& memory, size_t skew_bytes, size_t bytes) {
    if (memory.size() <= skew_bytes + bytes) {
      memory = Bytes();  // first, so that two of the largest are never held
      memory.resize(skew_bytes + bytes + 1);
    }
    return std::span(memory).subspan(skew_bytes, bytes);
  }

  impl::Status slice(const Call& call, int mode, size_t skew_bytes) {
    impl::Region region;
    impl::PaddedBuffer buffer{};
    const std::optional<reference::Padding>& padding = call.slice.padding;
    impl::Status status = resolve_front(call, region);
    if (status.ok() && padding) status = impl::pad_cldnn(region, padding->lower, padding->upper, buffer);
    if (!status.ok()) return status;
    const impl::Ints shape = padding ? buffer.shape : region.output_shape();
    shape_.assign(shape.begin(), shape.end());
    output_ = place(output_memory_, skew_bytes, reference::element_count(shape) * width_);
    std::ranges::fill(output_, kCanary);
    impl::Plan plan = impl::plan_slice(width_, region, strides_, padding ? buffer.strides_elements : impl::Ints{});
    plan.dst_offset_bytes += buffer.offset_elements * width_;
    paths_ |= session_.copy(mode, plan, input_, lead_bytes_, output_);
    return {};
  }

  impl::Status fill(const Call& call, int mode) {
    const auto resolve = call.dialect == Dialect::kCann ? impl::resolve_cann_fill : impl::resolve_torch_fill;
    impl::Pattern pattern;
    const impl::Status status = resolve(
        {static_cast<impl::Type>(call.dtype), call.shape, strides_},
        {static_cast<impl::Type>(call.fill.value_dtype), call.fill.value.data(), call.fill.value_shape}, pattern);
    if (status.ok())
      paths_ |= session_.fill(mode, impl::plan_fill(width_, call.shape, strides_), pattern, input_, lead_bytes_);
    return status;
  }

  backends::cuda::Session session_;
  InputData data_;
  Bytes input_memory_, output_memory_;
  uint64_t paths_ = 0;

  // Of the case in hand.
  int width_ = 1;
  const uint8_t* pristine_ = nullptr;
  std::span<uint8_t> input_, output_;
  size_t lead_bytes_ = 0;
  Ints strides_, shape_;
};

}  // namespace slicecheck
