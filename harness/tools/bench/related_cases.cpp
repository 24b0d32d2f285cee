#include "harness/tools/bench/related_cases.h"

#include "harness/generate/translate.h"

namespace slicecheck {
namespace {

void repeat_tensor(Ints& shape, std::optional<reference::View>& view, int64_t factor) {
  if (view) view->strides.insert(view->strides.begin(), buffer_elements(layout_of(shape, view)));
  shape.insert(shape.begin(), factor);
}

// Its new axis must meet the slice's, so the value first gets the slice's rank.
void repeat_value(reference::ValueTensor& value, size_t slice_rank, int64_t factor) {
  if (value.index) {
    value.index->insert(value.index->begin(), Item{});
    return;
  }
  const auto set_rank = [&](Ints& list, int64_t filler) {
    std::ranges::reverse(list);
    list.resize(slice_rank, filler);
    std::ranges::reverse(list);
  };
  set_rank(value.shape, 1);
  if (value.view) set_rank(value.view->strides, 0);
  repeat_tensor(value.shape, value.view, factor);
}

// The arguments are numpy's or tf's.
void select_all_of_new_axis(Dialect dialect, SliceArgs& args, int64_t size) {
  if (dialect == Dialect::kNumpy) {
    args.index.insert(args.index.begin(), Item{});
    return;
  }
  args.begin.insert(args.begin.begin(), 0);
  args.end.insert(args.end.begin(), size);
  if (args.strides) args.strides->insert(args.strides->begin(), 1);
  for (int64_t& mask : args.mask_bits) mask *= 2;
}

std::optional<Case> if_valid(Call call) {
  return reference::resolve(call).valid() ? std::optional(Case{std::move(call)}) : std::nullopt;
}

}  // namespace

std::optional<Case> grow(const Case& c, int64_t factor) {
  const Op op = c.call.op;
  const Ruling ruling = reference::resolve(c.call);
  const Dialect dialect = has_op(Dialect::kNumpy, op) ? Dialect::kNumpy : Dialect::kTf;
  std::optional<Call> call = has_slice(op) ? translate(c.call, ruling, dialect) : c.call;
  const int64_t elements = largest_elements(c.call);
  if (!call || has_steps(op) || std::max(call->shape.size(), call->value.shape.size()) >= kMaxRank ||
      call->slice.index.size() >= kMaxEntries || elements * width_bytes(c.call.dtype) > kMaxTensorBytes / factor ||
      elements > (has_value(op) ? reference::kMaxListedElements / factor : kMaxViewStride))
    return std::nullopt;
  repeat_tensor(call->shape, call->view, factor);
  if (has_slice(op)) select_all_of_new_axis(dialect, call->slice, factor);
  if (has_value(op)) repeat_value(call->value, reference::output_shape(ruling.selection).size(), factor);
  return if_valid(*std::move(call));
}

std::optional<Case> matching_slice(const Case& c) {
  Call slice{.op = Op::kSlice,
             .dialect = c.call.dialect,
             .dtype = c.call.dtype,
             .shape = c.call.shape,
             .view = c.call.view,
             .slice = c.call.slice};
  if (slice.dialect == Dialect::kStablehlo) {
    slice.slice.end = c.call.value.shape;
    slice.slice.end_is_size = true;
  }
  return if_valid(std::move(slice));
}

}  // namespace slicecheck
