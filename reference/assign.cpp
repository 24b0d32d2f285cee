// Assign: the selected elements of the target become the value's, and the others stay.
#include <algorithm>

#include "reference/reference.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

Ruling unless_target_overlaps(const Call& call, Ruling ruling) {
  if (ruling.valid() && call.view && overlaps(input_layout(call)))
    return unspecified("assign.target-overlaps", "the target's view overlaps itself, so the order of writes decides");
  return ruling;
}

// NumPy's rule, which PyTorch and TensorFlow share.
Ruling with_broadcast_value(const Ints& value, Ruling ruling, Trace trace) {
  const Ints shape = output_shape(ruling.selection);
  std::span kept(value);
  while (kept.size() > shape.size() && kept.front() == 1) kept = kept.subspan(1);
  trace.note(kept.size() < value.size(),
             {"assign.leading-ones", "the value's leading sizes of 1 are dropped, down to the slice's rank"});
  if (!broadcasts(kept, shape)) return invalid("assign.broadcast", "the value cannot be broadcast to the slice");
  trace.note(!std::ranges::equal(kept, shape),
             {"assign.repeat", "the value is repeated along axes that it lacks, or that have size 1"});
  return ruling;
}

// Gives the selection of the value too, if that is a part of the target.
Ruling resolve_indexed_assign(const Call& call, Trace trace, Selection& part) {
  const Semantics& slice = row_of(call.dialect).slice;
  Ruling ruling = slice.resolve(call, trace);
  if (!ruling.valid()) return ruling;
  if (!call.value.index) return unless_target_overlaps(call, with_broadcast_value(call.value.shape, ruling, trace));

  Ruling of_value = slice.resolve({.shape = call.shape, .slice = {*call.value.index}}, Trace());
  if (of_value.validity == Validity::kUnspecified) return of_value;
  if (!of_value.valid()) return invalid("assign.value-index", "value_index is no valid slice of the target");
  part = of_value.selection;
  trace.note(true, {"assign.copy-first", "a value that is a part of the target is read whole before it is written"});
  return unless_target_overlaps(call, with_broadcast_value(output_shape(part), ruling, trace));
}

Ruling resolve_numpy_assign(const Call& call, Trace trace) {
  Selection part;
  Ruling ruling = resolve_indexed_assign(call, trace, part);
  if (!ruling.valid()) return ruling;
  const Ints shape = output_shape(ruling.selection), value = call.value.index ? output_shape(part) : call.value.shape;
  const Index& index = call.slice.index;
  if (shape.empty() && !value.empty() && std::ranges::count(index, Item::Kind::kEllipsis, &Item::kind) == 0) {
    if (call.dtype == Dtype::kBool) return unspecified("numpy-assign.truth", "one bool gets the truth of an array");
    ruling = invalid("numpy-assign.element", "integers alone pick one element, and the value's rank is not 0");
    ruling.disputed = true;  // earlier releases only warn
  }
  if (!call.value.index || shape.size() != 1 || shape[0] < 2 || element_count(value) < 2) return ruling;
  const Layout written = selected_layout(input_layout(call), ruling.selection);
  const Layout read = selected_layout(input_layout(call), part);
  const int64_t to = written.axes[0].stride, from = read.axes[0].stride;
  if (to != from && (to < 0) == (from < 0) && meet(written, read))
    ruling.dispute("numpy-assign.uneven-overlap",
                   "the value is read first; NumPy garbles some rows that overlap at another step");
  return ruling;
}

Ruling resolve_torch_assign(const Call& call, Trace trace) {
  Selection part;
  Ruling ruling = resolve_indexed_assign(call, trace, part);
  if (!ruling.valid() || !call.value.index) return ruling;
  const Layout all = dense_layout(call.shape);
  const Layout written = selected_layout(all, ruling.selection), read = selected_layout(all, part);
  if (part != ruling.selection && meet(written, read))
    return unspecified("torch-assign.overlap",
                       "PyTorch rejects some values that overlap the slice, and garbles others");
  return ruling;
}

Ruling resolve_tf_assign(const Call& call, Trace trace) {
  Ruling ruling = kTfSlice.resolve(call, trace);
  if (!ruling.valid()) return ruling;
  Ruling fitted = with_broadcast_value(call.value.shape, ruling, trace);
  if (fitted.valid() || element_count(output_shape(ruling.selection)) > 0)
    return unless_target_overlaps(call, std::move(fitted));
  ruling.dispute("tf-assign.empty", "the kernel does not check the value's shape when the slice is empty");
  return unless_target_overlaps(call, std::move(ruling));
}

// StridedSliceAssignV2.
Ruling resolve_cann_assign(const Call& call, Trace trace) {
  const SliceArgs& args = call.slice;
  if (args.mask_bits != decltype(args.mask_bits){})
    return unspecified("cann-assign.masks", "the operator has no masks");
  if (element_count(call.shape) == 0) return unspecified("cann-assign.empty", "the target is empty");
  if (args.strides && std::ranges::any_of(*args.strides, [](int64_t stride) { return stride < 0; }))
    return unspecified("cann-assign.backward", "a stride is negative, which the text forbids and the code lets by");
  Ruling ruling = kCannSlice.resolve(call, trace);
  if (!ruling.valid()) return ruling;
  const size_t named = args.axes && !args.axes->empty() ? args.axes->size() : call.shape.size();
  if (args.begin.size() != named || (args.axes && args.axes->empty()))
    return unspecified("cann-assign.entries", "the lists are not as long as axes, or without it as the rank");
  if (ruling.selection.back().step != 1) return invalid("cann-assign.last-stride", "the last axis's stride is not 1");
  if (call.value.shape != output_shape(ruling.selection))
    return invalid("cann-assign.shape", "the value's shape is not the slice's");
  return unless_target_overlaps(call, ruling);
}

// dynamic_update_slice, which writes where dynamic_slice would read a tensor of the value's shape.
Ruling resolve_stablehlo_assign(const Call& call, Trace trace) {
  const SliceArgs window{.begin = call.slice.begin, .end = call.value.shape, .end_is_size = true};
  return unless_target_overlaps(call, kStablehloSlice.resolve({.shape = call.shape, .slice = window}, trace));
}

const Semantics kNumpyAssign{resolve_numpy_assign,
                             {"assign.broadcast", "assign.target-overlaps", "assign.value-index",
                              "numpy-assign.element", "numpy-assign.truth", "numpy-assign.uneven-overlap"}};
const Semantics kTorchAssign{
    resolve_torch_assign, {"assign.broadcast", "assign.target-overlaps", "assign.value-index", "torch-assign.overlap"}};
const Semantics kTfAssign{resolve_tf_assign, {"assign.broadcast", "assign.target-overlaps", "tf-assign.empty"}};
const Semantics kCannAssign{
    resolve_cann_assign,
    {"assign.target-overlaps", "cann-assign.backward", "cann-assign.empty", "cann-assign.entries",
     "cann-assign.last-stride", "cann-assign.masks", "cann-assign.shape"}};
const Semantics kStablehloAssign{resolve_stablehlo_assign,
                                 {"assign.target-overlaps", "stablehlo.lengths", "stablehlo.size"}};

}  // namespace

const Semantics* assign_semantics(Dialect dialect) {
  switch (dialect) {
    case Dialect::kNumpy:
      return &kNumpyAssign;
    case Dialect::kTorch:
      return &kTorchAssign;
    case Dialect::kTf:
      return &kTfAssign;
    case Dialect::kCann:
      return &kCannAssign;
    case Dialect::kStablehlo:
      return &kStablehloAssign;
    default:
      return nullptr;
  }
}

ElementMap assign_map(const Call& call, const Inputs& inputs, const Ruling& ruling) {
  Ints sources = positions_of(inputs.tensor);
  const Ints values = positions_of(broadcast_layout(inputs.value.value(), output_shape(ruling.selection)));
  for_each_position(selected_layout(dense_layout(call.shape), ruling.selection),
                    [&, next = values.begin()](int64_t number) mutable { sources[number] = *next++; });
  return {.shape = call.shape, .listed_sources = std::move(sources)};
}

}  // namespace slicecheck::reference
