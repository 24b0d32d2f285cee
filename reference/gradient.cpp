// Gradient: zeros of the forward input's shape, with the value at the selected places.
#include "reference/reference.h"

namespace slicecheck::reference {
namespace {

Ruling with_value_of_its_shape(const Call& call, Ruling ruling, Trace trace) {
  if (!ruling.valid()) return ruling;
  if (call.value.shape != output_shape(ruling.selection))
    return invalid("gradient.shape", "the value's shape is not the slice's");
  trace.note(is_real_float(part_of(call.dtype)),
             {"gradient.sum", "a system may add the value to zeros, so -0.0 may become +0.0, and a NaN any NaN"});
  return ruling;
}

Ruling resolve_gradient(const Call& call, Trace trace) {
  return with_value_of_its_shape(call, row_of(call.dialect).slice.resolve(call, trace), trace);
}

// StridedSliceGrad, which reads its lists as TensorFlow does, and not as StridedSliceV2.
Ruling resolve_cann_gradient(const Call& call, Trace trace) {
  if (call.slice.axes && !call.slice.axes->empty())
    return unspecified("cann-gradient.axes", "the operator has no axes");
  if (call.shape.empty() || call.shape.size() > 8) return unspecified("cann.rank", "the input's rank is not 1 to 8");
  Ruling ruling = kTfSlice.resolve(call, trace);
  if (output_shape(ruling.selection).size() > 8) return unspecified("cann.output-rank", "the output's rank is above 8");
  return with_value_of_its_shape(call, std::move(ruling), trace);
}

const Semantics kGradient{resolve_gradient, {"gradient.shape"}};
const Semantics kCannGradient{resolve_cann_gradient,
                              {"cann-gradient.axes", "cann.output-rank", "cann.rank", "gradient.shape"}};

}  // namespace

const Semantics* gradient_semantics(Dialect dialect) {
  if (dialect == Dialect::kCann) return &kCannGradient;
  return dialect == Dialect::kTorch || dialect == Dialect::kTf ? &kGradient : nullptr;
}

ElementMap gradient_map(const Call& call, const Inputs& inputs, const Ruling& ruling) {
  Ints sources(element_count(call.shape), kZero);
  const Ints values = positions_of(inputs.value.value());
  for_each_position(selected_layout(inputs.tensor, ruling.selection),
                    [&, next = values.begin()](int64_t number) mutable { sources[number] = *next++; });
  return {.shape = call.shape, .listed_sources = std::move(sources)};
}

}  // namespace slicecheck::reference
