// Eigen's Tensor module on trial: stridedSlice gives the shape as well as the elements.
#include "harness/backends/eigen/calls.h"
#include "harness/backends/eigen/steps.h"
#include "harness/backends/tf_items.h"

namespace slicecheck::backends::eigen {
namespace {

slicecheck_result slice(const slicecheck_call* call) {
  return with_slice(*call, [&]<class T, int kRank>(const Slice<T, kRank>& cut) {
    const Map<T, kRank> input(static_cast<T*>(call->tensor.data), cut.shape);
    const auto sizes = cut.sizes();
    T* output = cut.output(*call, sizes);
    if (output == nullptr) return kNoOutput;
    Map<T, kRank>(output, sizes) = input.stridedSlice(cut.start, cut.stop, cut.step);
    return kDone;
  });
}

slicecheck_result fill(const slicecheck_call* call) {
  if (!is_dense(call->tensor)) return unsupported(kNoViews);
  return with_fill(*call, [](auto target, auto element) { target.setConstant(element); });
}

template <class T>
slicecheck_result write_value(const slicecheck_call& call, void* target, std::span<const slicecheck_item> index) {
  if (!is_dense(*call.value)) return unsupported(kNoViews);
  const Slice<T, kMaxRank> cut(shape_of(call.tensor), index);
  const Sizes sizes = cut.sizes();
  const Shape shape = cut.output_shape(sizes);
  if (shape.size() > kMaxRank) return unsupported(kDeepRank);
  if (element_count(shape) == 0) return kDone;
  const IntSpan own = shape_of(*call.value);
  Dense<T> value(own.last(std::min(own.size(), shape.size())), call.value->data);
  if (value.shape != shape) value = expanded(value, shape);
  Map<T, kMaxRank>(static_cast<T*>(target), cut.shape).stridedSlice(cut.start, cut.stop, cut.step) =
      Map<T, kMaxRank>(value.elements.data(), sizes);
  return kDone;
}

// Each type takes seconds to compile, so these operations have one that is vectorised and one that is not.
template <class Body>
slicecheck_result with_common_width(const slicecheck_call& call, Body body) {
  return with_width(call, [&]<class T>(T type) {
    if constexpr (sizeof(T) == 1 || sizeof(T) == 4) {
      return body(type);
    } else {
      return unsupported("only slices and fills are compiled for this width");
    }
  });
}

slicecheck_result assign(const slicecheck_call* call) {
  return with_common_width(
      *call, [&]<class T>(T /*type*/) { return write_value<T>(*call, call->tensor.data, index_of(*call)); });
}

slicecheck_result gradient(const slicecheck_call* call) {
  return with_common_width(*call, [&]<class T>(T /*type*/) {
    void* output = make_output(*call, shape_of(call->tensor));
    if (output == nullptr) return kNoOutput;
    Map<T, 1>(static_cast<T*>(output), element_count(shape_of(call->tensor))).setConstant(T());
    return write_value<T>(*call, output, items_of_tf(*call->slice, call->tensor.ndim));
  });
}

slicecheck_result chain(const slicecheck_call* call) {
  return with_common_width(*call, [&]<class T>(T /*type*/) {
    Dense<T> tensor(shape_of(call->tensor), call->tensor.data);
    for (const slicecheck_step& step : std::span(call->steps, call->step_count)) {
      if (rank_after(step) > kMaxRank) return unsupported(kDeepRank);
      tensor = after_step(tensor, step);
    }
    void* output = make_output(*call, tensor.shape);
    if (output == nullptr) return kNoOutput;
    std::ranges::copy(tensor.elements, static_cast<T*>(output));
    return kDone;
  });
}

slicecheck_backend describe_all() {
  slicecheck_backend backend = describe(slice, fill);
  backend.limits.refusals = SLICECHECK_NO_ALIASES;  // Eigen leaves aliasing to its caller
  backend.translated_assign_dialects = backend.translated_chain_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY);
  backend.translated_gradient_dialects = SLICECHECK_BIT(SLICECHECK_TF);
  backend.assign = assign;
  backend.gradient = gradient;
  backend.chain = chain;
  return backend;
}

}  // namespace
}  // namespace slicecheck::backends::eigen

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends::eigen;
  static const slicecheck_backend kBackend = describe_all();
  return &kBackend;
}
